"""What keeps a check from seeing all that the user expects it to."""

from doc_check.core.config.files import OWN_FILE, PYPROJECT, has_our_table, is_like_own_file
from doc_check.core.errors import UnreadableError
from doc_check.core.findings import Finding, by_place
from doc_check.core.terminal import is_in_ci
from doc_check.core.text import plural
from doc_check.project.project import Project

_MOST_CONFIGURATIONS_NAMED = 3  # a folder of test projects can hold dozens


def failures(project: Project, unjudged: list[Finding]) -> list[str]:
    """`unjudged` stands for the claims that only more history could judge."""
    # Without history most errors would pass for warnings.
    if fault := project.repo.location.git_fault:
        return [f"renames and deletions could not be checked, because {fault}"]
    # Elsewhere the notice is enough. In CI nobody reads it, and what may be an error must not pass.
    unjudged = [finding for finding in unjudged if finding.severity == "error"]
    if not unjudged or not is_in_ci():
        return []
    first = min(unjudged, key=by_place)
    cure = "clone with no `--filter`"
    if project.repo.git and project.repo.git.shallow:
        cure = "set `fetch-depth: 0` for actions/checkout, or run `git fetch --unshallow`"
    return [
        f"{plural(len(unjudged), 'dead reference')} cannot be judged, because this clone lacks history "
        f"(the first is `{first.subject}` at {first.path}:{first.span.line}); {cure}"
    ]


def unread_files(
    project: Project, errors: dict[str, UnreadableError], has_read_any: bool
) -> tuple[list[str], list[str]]:
    """The notices, and the failures, that tell of files which could not be read."""
    outside, unread = [], []
    for path, error in errors.items():
        # Linking to a shared file elsewhere is sound practice. It fails the run only when that leaves nothing checked.
        if has_read_any and project.repo.real(path) is None:
            outside.append(f"cannot check {error}")
        else:
            unread.append(f"cannot check {error}")
    return outside, unread


def notices(project: Project) -> list[str]:
    return [*_partial_history(project), *_unused_configurations(project)]


def _partial_history(project: Project) -> list[str]:
    git = project.repo.location.git
    if git and git.shallow:
        return [
            "this clone is shallow, so older renames and deletions are unknown; "
            "run `git fetch --unshallow`, or set `fetch-depth: 0` in CI"
        ]
    if project.repo.history.is_cut_short:
        return ["this clone lacks old trees, so older renames and deletions are unknown; clone with no `--filter=tree`"]
    return []


def _unused_configurations(project: Project) -> list[str]:
    repo, in_use = project.repo, project.config.source
    found = set(repo.ending_with(OWN_FILE))
    for path in repo.ending_with(PYPROJECT):
        if has_our_table(repo.text(path) or ""):
            found.add(path)
    found.update(set(filter(is_like_own_file, repo.disk.names(""))) - {OWN_FILE})
    if in_use:
        found.discard(in_use.path)
    if not in_use or in_use.path != OWN_FILE:  # `--config` replaces those at the root on purpose
        found -= {OWN_FILE, PYPROJECT}
    unused = sorted(path for path in found if not project.is_excluded(path))
    if not unused:
        return []
    names = ", ".join(unused[:_MOST_CONFIGURATIONS_NAMED])
    if others := unused[_MOST_CONFIGURATIONS_NAMED:]:
        names += f" and {len(others)} more"
    return [f"not used: {names}. Settings come from one file at the project's root; move them there, or pass --config"]

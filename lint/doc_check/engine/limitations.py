"""What keeps a check from seeing all that the user expects it to."""

from doc_check.core import paths
from doc_check.core.config.files import OWN_FILE, PYPROJECT, has_our_table, is_like_own_file
from doc_check.core.findings import Finding, by_place
from doc_check.core.terminal import is_in_ci
from doc_check.core.text import plural
from doc_check.project.project import Project

_MOST_CONFIGURATIONS_NAMED = 3  # a folder of test projects can hold dozens


def git_failures(project: Project) -> list[str]:
    """Without history most errors would pass for warnings, so a repository that git cannot read fails the run."""
    fault = project.repo.location.git_fault
    return [f"renames and deletions could not be checked, because {fault}"] if fault else []


def missing_history_failures(project: Project, unjudged: list[Finding]) -> list[str]:
    """Elsewhere the notice is enough. In CI nobody reads it, and what may be an error must not pass."""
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
    found = [path for path in repo.ending_with(PYPROJECT) if has_our_table(repo.text(path) or "")]
    found += repo.ending_with(OWN_FILE)
    found += [name for name in repo.disk.names("") if name != OWN_FILE and is_like_own_file(name)]
    if not in_use or in_use.path != OWN_FILE:  # `--config` replaces those at the root on purpose
        found = [path for path in found if paths.parent(path) or path not in (OWN_FILE, PYPROJECT)]
    unused = sorted(path for path in found if not project.is_excluded(path) and not (in_use and in_use.path == path))
    if not unused:
        return []
    names = ", ".join(unused[:_MOST_CONFIGURATIONS_NAMED])
    if others := unused[_MOST_CONFIGURATIONS_NAMED:]:
        names += f" and {len(others)} more"
    return [f"not used: {names}. Settings come from one file at the project's root; move them there, or pass --config"]

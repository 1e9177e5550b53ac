"""Where text may go, and what a new file is called."""

import re
from collections.abc import Iterator
from itertools import product

from doc_check.core import paths
from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import Globs, expand_braces
from doc_check.core.kinds import FileRole, classify
from doc_check.edit.exposure import exposure
from doc_check.edit.summary.digest import Entry, named_sources
from doc_check.edit.summary.generate import is_hand_kept
from doc_check.loading.scope import RULES_FOLDER, rule_owner, scope_of
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Destination, Plan, Route

_NOTES_FOLDER = "agent-notes/"  # never under docs/, which a setting that no file shows may publish


def refusal_of(original: OriginalFile, route: Route) -> str | None:
    """Why some agent would lose the text that went that way."""
    for reader in original.readers:
        lead = f"{reader.title} reads {reader.loaded.path} and"
        if route is Route.RULE and reader in original.other_readers:
            return f"{lead} does not load .claude/rules/"
        if route is Route.IMPORT and not (reader.agent and reader.agent.max_hops):
            return f"{lead} follows no @import"
        if route is Route.IMPORT and reader.agent and reader.loaded.hops >= reader.agent.max_hops:
            return f"{lead} follows no further import from a file that is {reader.loaded.hops} imports deep"
    return None


def ensure_open(original: OriginalFile, route: Route) -> None:
    if refusal := refusal_of(original, route):
        raise DocCheckError(f"{refusal}.\nUse `--lean`, which writes notes that every agent can be sent to.")


def obstacle(original: OriginalFile, route: Route, path: str) -> str | None:
    """Why text cannot go to `path` by that route."""
    project, name = original.project, paths.name(path)
    shouted = name.removesuffix(".md").upper().replace(".LOCAL", ".local") + ".md"  # some file systems ignore case
    if not re.fullmatch(r"[\w./ @+-]+\.md", path):
        return "it must be a plain name that ends in `.md`"
    if (route is Route.RULE) != (rule_owner(path) is not None):
        return f"rule files, and no others, belong under {RULES_FOLDER}/"
    if route is Route.FOLDER:
        if classify(path).role is not FileRole.INSTRUCTIONS or paths.parent(path) == original.owner:
            return "it must be a subfolder's CLAUDE.md or AGENTS.md"
        if name != "AGENTS.md" and (original.other_readers or name != "CLAUDE.md"):
            return f"not every agent that reads {original.path} would load a {name}"
        if original.other_readers and project.repo.has_entry(path.removesuffix("md") + "override.md"):
            return "Codex skips it for the AGENTS.override.md beside it"
    elif classify(shouted).is_entry_point or (route is not Route.RULE and classify(path).is_entry_point):
        return "that name has a meaning of its own to agents"
    if project.is_excluded(path) or (route is not Route.NOTE and project.is_history(path)):
        return "doc-check would not check it there as instructions"
    may_grow = project.repo.is_file(path) and (route is Route.FOLDER or path in original.earlier.files)
    if not may_grow and (project.repo.find(path) is not None or project.repo.in_other_case(path)):
        return "it exists"
    return unwritable(original, path)


def unwritable(original: OriginalFile, path: str) -> str | None:
    repo = original.project.repo
    if repo.real(path) != path or repo.is_foreign(path):
        return "it lies behind a symlink or in another repository"
    if any(map(repo.is_file, paths.lineage(paths.parent(path)))):
        return "a file is in the place of its folder"
    return exposure(repo, [original.path], [path])


def new_file(plan: Plan, route: Route, stems: list[str], size: int = 0, scope: tuple[str, ...] = ()) -> Destination:
    """The first name that is free, or that an earlier split made and that has room for `size` more lines."""
    original, library = plan.original, plan.original.project.library
    stems = [stem for stem in stems if stem]
    for number in range(2, len(plan.taken) + 20):
        stems.append(f"{stems[0]}-{number}")
    for prefix in _prefixes(original, route):
        if unwritable(original, f"{prefix}topic.md"):
            continue
        for stem in stems:
            path = f"{prefix}{stem}.md"
            if path.lower() in plan.taken or obstacle(original, route, path):
                continue
            if route is not Route.NOTE and path in original.earlier.files:
                earlier = library.open(path)
                if set(scope_of(earlier).texts) != set(scope) or len(earlier.lines) + size >= original.room:
                    continue
            return Destination(route, path, scope)
    path = f"{next(_prefixes(original, route))}{stems[0]}.md"
    raise DocCheckError(f"the text of {original.path} has nowhere to go: {path}: {obstacle(original, route, path)}")


def _prefixes(original: OriginalFile, route: Route) -> Iterator[str]:
    """How the paths may start, the best first."""
    folder, stem = paths.parent(original.path), paths.without_markdown_suffix(paths.name(original.path))
    own = ""
    if not original.is_main:
        own = f"{stem}-"
    if route is Route.RULE:
        if original.is_rule:
            yield f"{paths.parent(original.loaded.path)}/{own}"
        else:
            yield paths.child(original.owner, f"{RULES_FOLDER}/{own}")
        return
    if route is Route.NOTE:
        for path in original.earlier.files:
            if paths.name(paths.parent(path)) in ("notes", "agent-notes"):
                yield f"{paths.parent(path)}/"
    elif not original.is_main and rule_owner(original.path) is None:
        yield paths.child(folder, own)
    if not original.other_readers and route is Route.NOTE:
        yield paths.child(original.owner, ".claude/notes/")
    elif not original.other_readers:
        yield paths.child(original.owner, f".claude/{own}")
    yield paths.child(original.owner, _NOTES_FOLDER + own)
    yield paths.child(folder, f"{stem}.")
    yield paths.child(original.owner, f".agents/notes/{own}")  # no site builder enters a hidden folder


def local_route(original: OriginalFile) -> Route | None:
    """The way for rules about some files."""
    if not original.is_main:
        return None
    if not original.other_readers:
        if unwritable(original, paths.child(original.owner, f"{RULES_FOLDER}/topic.md")):
            return Route.FOLDER
        return Route.RULE
    # Not every agent loads a folder's AGENTS.md by itself, so a split writes one only where the project has others.
    repo = original.project.repo
    for path in repo.files:
        if path.endswith("/AGENTS.md") and repo.real(path) != original.path:
            return Route.FOLDER
    return None


def matches_a_file(original: OriginalFile, glob: str) -> bool:
    """Whether a rule of its folder with this among its `paths:` could ever load."""
    matcher, owner = Globs(expand_braces(glob) or []), original.owner
    for path in original.project.repo.files:
        if paths.is_within(path, owner) and matcher.match(path.removeprefix(owner).lstrip("/")):
            return True
    return False


def summary_settings(plan: Plan, entries: list[Entry]) -> SummarySettings:
    """Where history goes. Raises DocCheckError if it has nowhere to go."""
    original, project = plan.original, plan.original.project
    folders = [".claude/", _NOTES_FOLDER]
    if original.other_readers:
        folders = [_NOTES_FOLDER]
    names = "session-summary.md", "session-index.md"
    for sources, folder, name in product([named_sources(project, entries), None], folders, names):
        logs = sources or Globs([f"{folder}session/*.md"])
        settings = project.config.summary or SummarySettings(logs, folder + name, is_index=plan.is_lean)
        fault = unwritable(original, settings.output) or unwritable(original, log_name(settings, "2000-01-01"))
        if is_hand_kept(project, settings.output):
            fault = f"it is kept by hand; run `doc-check summary --adopt {settings.output}` first"
        if not fault:
            return settings
    raise DocCheckError(f"{settings.output} cannot list logs: {fault}")


def log_name(settings: SummarySettings, stem: str) -> str:
    return settings.sources.patterns[0].lstrip("/").replace("**/", "").replace("*", stem)

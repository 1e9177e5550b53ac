"""`--move HEADING --to PATH`."""

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import FileRole, classify
from doc_check.edit.exposure import exposure
from doc_check.edit.names import plain_words
from doc_check.loading.scope import rule_owner, scope_of
from split_claude_md.destinations import ensure_open, obstacle, unwritable
from split_claude_md.original import OriginalFile, readers_of
from split_claude_md.phrases import EarlierSplit
from split_claude_md.plan import Destination, Plan, Route
from split_claude_md.plan_file import section_named, section_names
from split_claude_md.pointers import subjects
from split_claude_md.split import Split, check, proven


def move_section(original: OriginalFile, heading: str, path: str) -> Split:
    project, outline = original.project, original.outline
    section = section_named(original, section_names(outline), heading)
    if pinned := original.pinned.keys() & section.span:
        raise DocCheckError(f'"{heading}" stays in {original.path}: {original.pinned[min(pinned)]}')
    file = _destination(original, project.repo.real(path) or path)
    plan = Plan(original, is_lean=True)
    plan.send(section.span, file)
    plan.settle()
    known = []
    if not plan.trigger(file) and project.repo.is_file(file.path):
        known.append(file.path)
    elif not plan.root:
        raise DocCheckError(f'"{heading}" is all of {original.path}; rename the file, and run `doc-check --fix`')
    # Other files may have a line on the two.
    gone = [plain_words(outline.section_at(line).title) for line in section.span]
    edits = []
    loaded = set()
    for agent in project.agents:
        loaded |= agent.everything.seen
    for other in sorted(loaded - {original.path}):
        earlier = EarlierSplit(project, project.library.open(other))
        if file.path in earlier.files:
            known.append(file.path)
            if not exposure(project.repo, [original.path], [other], is_copy=True):
                edits.append(earlier.updated(file.path, subjects(plan, plan.files[file]), []))
        if original.path in earlier.files and plan.root:
            edits.append(earlier.updated(original.path, [], gone))
        elif original.path in earlier.files:
            edits.append(earlier.removed(original.path))
    return proven(plan, check(project), edits, known)


def _destination(original: OriginalFile, path: str) -> Destination:
    """The path says how the text will load."""
    project = original.project
    if path == original.path:
        raise DocCheckError(f"the section is in {path} already")
    document, readers, scope = None, [], []
    if project.repo.is_file(path) and paths.is_markdown(path):
        document = project.library.open(path)
        readers, scope = readers_of(project, document), scope_of(document).texts
    if rule_owner(path) is not None:
        ensure_open(original, Route.RULE)
        file = Destination(Route.RULE, path, tuple(scope))
    elif readers and (readers[0].loaded.moment == "launch" or not original.readers):
        file = Destination(Route.IMPORT, path)
    elif classify(path).role is FileRole.INSTRUCTIONS:
        file = Destination(Route.FOLDER, path)
    else:
        file = Destination(Route.NOTE, path)
    fault = unwritable(original, path) if document else obstacle(original, file.route, path)
    if fault:
        raise DocCheckError(f"cannot write {path}: {fault}")
    return file

"""The proof. It compares the project before and after, and knows nothing of how the split was planned or written."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from doc_check.core import paths
from doc_check.files.resolve.sections import cited_blocks
from doc_check.loading.model import Context, Loader
from doc_check.loading.scope import rule_owner, scope_of
from doc_check.loading.visible import visible_lines
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference
from doc_check.project.project import Project

# What brings a line before the agent is its trigger: one of these, or the reading of certain files.
AT_LAUNCH, BY_POINTER = "at launch", "by a pointer"
# What a split may change within a line: a heading's level, and targets. Where those lead is compared separately.
_TARGETS = re.compile(
    r"""\A\ {0,3}\#{1,6}(?=\s) | (?<=\]\()(?:<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*) | (?<=\]:)\s*(?:<[^<>\n]*>|\S+)
      | \b(?:src|srcset|poster|data|href)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+) | @(?:\\\ |[^\s\]])+
      | (?<![\w./%@+-])[\w./%@+-]+\.(?:md|mdc|markdown)(?![a-z])(?:\#[\w%-]+)?""",
    re.X | re.I,
)


class Promise(NamedTuple):
    """What the user is told that the split does."""

    source: str
    folder: str  # where an agent starts that loads it
    written: Collection[str]  # the files that change, generated ones aside
    triggers: Mapping[int, str]  # for the source's lines that stop loading as they did


class Lead(NamedTuple):
    """Where a link leads from a line of that wording."""

    line: str
    path: str
    anchor: str


def verify(before: Project, after: Project, promise: Promise) -> list[str]:
    """Each way in which the promise is broken."""
    problems = list(_lost_text(before, after, promise))
    for old, new in zip(before.agents, after.agents, strict=True):
        if promise.source in old.everything.seen:
            problems += _changed_triggers(before, after, old, new, promise)
    problems += _unreachable_text(before, after, promise)
    return problems or list(_changed_links(before, after, promise))


def on_reading(folder: str, globs: Collection[str] = ()) -> str:
    """The trigger of a folder's instructions, or of a rule of that folder with these `paths:`."""
    if not folder and not globs:
        return AT_LAUNCH
    return "on reading " + ", ".join(paths.child(folder, glob) for glob in globs or ["**"])


def wording(line: str) -> str:
    return _TARGETS.sub("", line).rstrip()


def is_repeatable(line: str) -> bool:
    """A link definition follows its links, into each file that has one."""
    return bool(re.match(r" *\[[^\]]+\]:", line))


def instructions(document: Document) -> Iterator[tuple[int, str]]:
    """The number and wording of each line that tells the agent something."""
    for line, text in visible_lines(document):
        if text.strip() and not is_repeatable(text):
            yield line, wording(text)


def triggered(context: Context) -> dict[Document, str]:
    """What loads each file of the session."""
    by_path: dict[str, str] = {}
    for file in context.files:
        scope = scope_of(file.document)
        if file.moment == "launch":
            by_path[file.path] = AT_LAUNCH
        elif file.imported_by in by_path:
            by_path[file.path] = by_path[file.imported_by]
        elif (owner := rule_owner(file.path)) is not None:
            by_path[file.path] = on_reading(owner, [glob.text for glob in scope.globs if scope.is_limited])
        else:
            by_path[file.path] = on_reading(paths.parent(file.path).removesuffix("/.claude"))
    return {file.document: by_path[file.path] for file in context.files}


def led_to(project: Project, starts: Iterable[Document], through: Collection[str]) -> set[Document]:
    """The files among `through` that the references of `starts` lead to, in any number of steps."""
    pending, found = list(starts), set[Document]()
    while pending:
        for reference in project.references.of(pending.pop()):
            path = project.resolver.target(reference)
            target = project.library.get(path) if path and path in through else None
            if target and target not in found:
                found.add(target)
                pending.append(target)
    return found


def documents(project: Project, files: Iterable[str]) -> list[Document]:
    return [project.library.open(path) for path in files if paths.is_markdown(path) and project.repo.is_file(path)]


def _lost_text(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    def lines(project: Project) -> Counter[str]:
        text = "\n".join(project.repo.text(path) or "" for path in promise.written)
        return Counter(wording(line) for line in text.split("\n") if line.strip())

    def blocks(project: Project) -> Counter[tuple[str, int, str]]:
        """A line can survive and yet mean something else: outside its fence or its table, or swallowed by one."""
        found: Counter[tuple[str, int, str]] = Counter()
        for document in documents(project, promise.written):
            for block in document.blocks:
                if block.text and block.kind not in ("row", "cell"):
                    found[block.kind, len(list(block.ancestors())), wording(block.text)] += 1
        return found

    lost = lines(before) - lines(after)
    for line in lost:
        yield f"this line would be lost: {line}"
    if not lost:
        for kind, _, text in blocks(before) - blocks(after):
            first_line = text.strip().partition("\n")[0]
            yield f"this {kind} would not stay as it is: {first_line}"


def _changed_triggers(before: Project, after: Project, old: Loader, new: Loader, promise: Promise) -> Iterator[str]:
    """Each line must load as it did, or as the promise says. Only Claude Code is promised more than a pointer."""
    sessions = (old.everything, new.everything), (old.context(promise.folder), new.context(promise.folder))
    for old_session, new_session in sessions:
        keeps_promises = old is before.loader and old_session is old.everything
        old_files, new_files = triggered(old_session), triggered(new_session)
        expected: Counter[tuple[str, str]] = Counter()
        for document, trigger in old_files.items():
            promised = promise.triggers if document.path == promise.source else {}
            for line, text in instructions(document):
                if line not in promised or (keeps_promises and promised[line] != BY_POINTER):
                    expected[promised.get(line, trigger), text] += 1
        for document, trigger in new_files.items():
            expected.subtract((trigger, text) for _, text in instructions(document))
        for trigger, text in +expected:
            yield f"{old.title} would not load this line {trigger}: {text}"
        for path in sorted(new_session.seen - old_session.seen):
            if old.follows_imports and before.repo.is_file(path):  # any other has only gained room for it
                yield f"{old.title} would start to load {path}"


def _unreachable_text(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    """A line that some agent no longer loads by itself must stand in a file that the source leads to."""
    through = {*promise.written, after.config.summary.output if after.config.summary else ""}
    starts = [file.document for file in after.loader.at_root.files if file.document.path not in promise.written]
    reached = led_to(after, [*documents(after, [promise.source]), *starts], through)
    texts: set[str] = set()
    for document in reached:
        texts.update(text for _, text in instructions(document))
    is_shared = any(agent is not before.loader for agent in before.agents.reading(promise.source))
    for line, text in instructions(before.library.open(promise.source)):
        trigger = promise.triggers.get(line)
        if trigger and (is_shared or trigger == BY_POINTER) and text not in texts:
            yield f"no pointer would lead to this line: {text}"


def links(project: Project, files: Collection[str]) -> Iterator[tuple[Reference, Lead]]:
    for document in documents(project, files):
        for link in project.references.of(document):
            if link.kind not in ("link", "image"):
                continue
            path = posixpath.join(paths.parent(document.path), link.path) if link.path else document.path
            path = posixpath.normpath(path).lstrip("/")
            path, anchor = project.repo.real(path) or path, link.fragment.text if link.fragment else ""
            target = project.library.get(path) if anchor and path in files else None
            if target and (blocks := cited_blocks(target, link, project.resolver.uses_mkdocs)):
                path, anchor = "the section", wording(blocks[0].text)  # it is one place, in whichever file it stands
            yield link, Lead(wording(document.line_text(link.span.line)), path, anchor)


def _changed_links(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    def leads(project: Project) -> Counter[Lead]:
        found = Counter(lead for _, lead in links(project, promise.written))
        for document in documents(project, promise.written):
            for block in document.blocks:
                found.update(Lead("", "label", each.label) for each in block.inlines if each.label)
        return found

    for _, path, anchor in leads(before) - leads(after):
        # The links to a file that is left empty follow its text.
        if path != promise.source or after.repo.is_file(path):
            yield f"a link would no longer lead to {path} {anchor}".rstrip()

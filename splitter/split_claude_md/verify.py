"""The proof. It compares the project before and after, and knows nothing of how the split was planned or written.

`verify` holds our own split to its promise. `trace_split` serves `--verify`: a split by hand promises nothing, so it
finds out where the text has gone.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import classify
from doc_check.core.text import plural
from doc_check.files.resolve.sections import cited_blocks
from doc_check.files.revision import difference_since
from doc_check.files.search import files_containing
from doc_check.loading.model import Context, Loader
from doc_check.loading.scope import instructions_owner, rule_owner, scope_of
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
    patterns = [paths.child(folder, glob) for glob in globs]
    return "on reading " + (", ".join(patterns) or paths.child(folder, "**"))


def wording(line: str) -> str:
    return _TARGETS.sub("", line).rstrip()


def is_repeatable(line: str) -> bool:
    """A link definition follows its links, into each file that has one."""
    return bool(re.match(r" *\[[^\]]+\]:", line))


def _instructions(document: Document) -> Iterator[tuple[int, str]]:
    """The number and wording of each line that tells the agent something."""
    for line, text in visible_lines(document):
        if text.strip() and not is_repeatable(text):
            yield line, wording(text)


def _triggered(context: Context) -> dict[Document, str]:
    """What loads each file of the session."""
    by_path: dict[str, str] = {}
    for file in context.files:
        owner, scope = rule_owner(file.path), scope_of(file.document)
        if file.moment == "launch":
            trigger = AT_LAUNCH
        elif file.imported_by in by_path:
            trigger = by_path[file.imported_by]
        elif owner is None:
            trigger = on_reading(instructions_owner(file.path))
        elif scope.is_limited:
            trigger = on_reading(owner, scope.texts)
        else:
            trigger = on_reading(owner)
        by_path[file.path] = trigger
    return {file.document: by_path[file.path] for file in context.files}


def _led_to(project: Project, starts: Iterable[Document], through: Collection[str]) -> set[Document]:
    """The files among `through` that the references of `starts` lead to, in any number of steps."""
    pending, found = list(starts), set[Document]()
    while pending:
        for reference in project.references.of(pending.pop()):
            path = project.resolver.target(reference)
            if not path or path not in through:
                continue
            target = project.library.get(path)
            if target and target not in found:
                found.add(target)
                pending.append(target)
    return found


def _documents(project: Project, files: Iterable[str]) -> list[Document]:
    documents = []
    for path in files:
        if paths.is_markdown(path) and project.repo.is_file(path):
            documents.append(project.library.open(path))
    return documents


def _lost_text(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    def lines(project: Project) -> Counter[str]:
        found: Counter[str] = Counter()
        for path in promise.written:
            for line in (project.repo.text(path) or "").split("\n"):
                if line.strip():
                    found[wording(line)] += 1
        return found

    def blocks(project: Project) -> Counter[tuple[str, int, str]]:
        """A line can survive and yet mean something else: outside its fence or its table, or swallowed by one."""
        found: Counter[tuple[str, int, str]] = Counter()
        for document in _documents(project, promise.written):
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
        old_files, new_files = _triggered(old_session), _triggered(new_session)
        expected: Counter[tuple[str, str]] = Counter()
        for document, trigger in old_files.items():
            for line, text in _instructions(document):
                if document.path != promise.source or line not in promise.triggers:
                    expected[trigger, text] += 1
                elif keeps_promises and promise.triggers[line] != BY_POINTER:
                    expected[promise.triggers[line], text] += 1
        for document, trigger in new_files.items():
            for _, text in _instructions(document):
                expected[trigger, text] -= 1
        for trigger, text in +expected:
            yield f"{old.title} would not load this line {trigger}: {text}"
        for path in sorted(new_session.seen - old_session.seen):
            if old.follows_imports and before.repo.is_file(path):  # any other has only gained room for it
                yield f"{old.title} would start to load {path}"


def _unreachable_text(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    """A line that some agent no longer loads by itself must stand in a file that the source leads to."""
    through = set(promise.written)
    if after.config.summary:
        through.add(after.config.summary.output)
    starts = _documents(after, [promise.source])
    for file in after.loader.at_root.files:
        if file.document.path not in promise.written:
            starts.append(file.document)
    texts = set()
    for document in _led_to(after, starts, through):
        for _, text in _instructions(document):
            texts.add(text)
    is_shared = any(agent is not before.loader for agent in before.agents.reading(promise.source))
    for line, text in _instructions(before.library.open(promise.source)):
        trigger = promise.triggers.get(line)
        if trigger and (is_shared or trigger == BY_POINTER) and text not in texts:
            yield f"no pointer would lead to this line: {text}"


def _links(project: Project, files: Collection[str]) -> Iterator[tuple[Reference, Lead]]:
    for document in _documents(project, files):
        for link in project.references.of(document):
            if link.kind not in ("link", "image"):
                continue
            path, anchor = document.path, ""
            if link.path:
                path = posixpath.normpath(posixpath.join(paths.parent(path), link.path)).lstrip("/")
            path = project.repo.real(path) or path
            if link.fragment:
                anchor = link.fragment.text
            target = anchor and path in files and project.library.get(path)
            if target and (blocks := cited_blocks(target, link, project.resolver.uses_mkdocs)):
                path, anchor = "the section", wording(blocks[0].text)  # it is one place, in whichever file it stands
            yield link, Lead(wording(document.line_text(link.span.line)), path, anchor)


def _changed_links(before: Project, after: Project, promise: Promise) -> Iterator[str]:
    def leads(project: Project) -> Counter[Lead]:
        found = Counter(lead for _, lead in _links(project, promise.written))
        for document in _documents(project, promise.written):
            for block in document.blocks:
                for inline in block.inlines:
                    if inline.label:
                        found[Lead("", "label", inline.label)] += 1
        return found

    for _, path, anchor in leads(before) - leads(after):
        # The links to a file that is left empty follow its text.
        if path != promise.source or after.repo.is_file(path):
            yield f"a link would no longer lead to {path} {anchor}".rstrip()


class Tracing(NamedTuple):
    """Each is a list of lines to show."""

    homes: list[str]  # where the text is now, and how it reaches each agent
    lost: list[str]
    astray: list[str]
    broken: list[str]

    @property
    def has_faults(self) -> bool:
        return bool(self.lost or self.astray or self.broken)


def project_at(project: Project, revision: str) -> tuple[Project, list[str]]:
    """The project as it was, and the Markdown files that have changed since."""
    difference = difference_since(project.repo, revision)
    changed = list(filter(paths.is_markdown, difference.files))
    for path in difference.unknown:
        if paths.is_markdown(path):
            raise DocCheckError(f"this clone lacks {path} as it was in {revision}; fetch it first")
    if filtered := project.repo.filtered(changed):
        raise DocCheckError(f"git stores {min(filtered)} through a filter, so its text in {revision} cannot be read")
    return project.with_changes({path: change.old for path, change in difference.files.items()}), changed


def trace_split(before: Project, after: Project, source: str, changed: list[str]) -> Tracing:
    """Of the source, and of the other changed files that an agent loaded."""
    files = list(dict.fromkeys([source, *changed]))
    moves, lost = _trace(before, after, files)
    homes, astray = [], []
    for old, new in zip(before.agents, after.agents, strict=True):
        own: Counter[str] = Counter()
        for (origin, home), count in moves.items():
            if origin in old.everything.seen:
                own[home] += count
        ways = _ways(after, new)
        for home, count in sorted(own.items()):
            said = f"{home}: {plural(count, 'line')}; for {new.title},"
            if home in ways:
                homes.append(f"{said} {ways[home]}")
            else:
                astray.append(f"{said} nothing leads to it")
    citing = {*files, *files_containing(after.repo, {paths.name(source)})}
    return Tracing(homes, lost, astray, list(_broken_links(before, after, source, citing)))


def _trace(before: Project, after: Project, files: list[str]) -> tuple[Counter[tuple[str, str]], list[str]]:
    """How many lines went from each file to each, and the lines that are nowhere. Wrapping anew loses none."""
    was = {document.path: set(_texts(document)) for document in _documents(before, files)}
    flowing = {}
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    for document in _documents(after, files):
        texts = _texts(document)
        flowing[document.path] = f" {' '.join(texts)} "
        for text in texts:
            holders[text][document.path] += 1
    moves: Counter[tuple[str, str]] = Counter()
    lost = []
    for source in _documents(before, filter(before.agents.reading, files)):
        for line, written in _instructions(source):
            text = " ".join(written.split())
            # Its own file is its likeliest home, and then one that has gained it.
            free = sorted(+holders[text], key=lambda path: (path != source.path, text in was.get(path, ())))
            if free:
                holders[text][free[0]] -= 1
            elif len(text.split()) > 3 and not holders[text]:
                free = [path for path in flowing if f" {text} " in flowing[path]]
            if free:
                moves[source.path, free[0]] += 1
            elif any(map(str.isalnum, text)):
                lost.append(f"{source.path}:{line}  {source.line_text(line).strip()}")
    return moves, lost


def _texts(document: Document) -> list[str]:
    return [" ".join(text.split()) for _, text in _instructions(document)]


def _ways(project: Project, agent: Loader) -> dict[str, str]:
    """How each file reaches the agent."""
    loaded = _triggered(agent.everything)
    ways = {document.path: f"it loads {trigger}" for document, trigger in loaded.items()}
    if not agent.loads_on_read:
        for path in ways.keys() - agent.at_root.seen:
            ways[path] = "it loads only in a session that starts in its folder"
    entries = agent.list_entries(agent.context())
    listed = []
    for entry in entries:
        if not entry.obstacle:
            listed.append(project.repo.real(entry.path) or entry.path)
    for document in _led_to(project, [*loaded, *project.documents(listed)], set(project.markdown)):
        ways.setdefault(document.path, "it is not loaded, and a pointer leads to it")
    for path in listed:
        ways[path] = f"it is not loaded, and is listed as a {classify(path).role}"
    return ways


def _broken_links(before: Project, after: Project, source: str, files: set[str]) -> Iterator[str]:
    """Those that lead nowhere now, and those whose line is as it was but leads somewhere else."""
    broken = {}
    old, new = list(_links(before, files)), list(_links(after, files))
    gone = Counter(lead for link, lead in old if before.resolver.targets(link))
    gone -= Counter(lead for _, lead in new)
    changed_lines = set()
    for lead in gone:
        if lead.anchor or lead.path != source:  # a link to the whole source may follow its text
            changed_lines.add(lead.line)
    known = {lead for _, lead in old}
    for link, lead in new:
        if lead.line in changed_lines and lead not in known:
            broken[link.source.path, link.span.line] = f"{link.path} (it led somewhere else)"
    faults = Counter(fault for _, fault in _dead_links(before, files))
    for link, fault in _dead_links(after, files):
        faults[fault] -= 1
        if faults[fault] < 0:
            broken[link.source.path, link.span.line] = f"{link.path} (there is no {fault})"
    for (path, line), text in sorted(broken.items()):
        yield f"{path}:{line}  {text}"


def _dead_links(project: Project, files: set[str]) -> Iterator[tuple[Reference, str]]:
    """Each with what identifies it wherever it stands."""
    resolver = project.resolver
    for document in _documents(project, sorted(files)):
        for link in project.references.of(document):
            section = resolver.section(link)
            if link.kind in ("link", "image") and resolver.readings(link) and not resolver.targets(link):
                yield link, paths.name(link.path.rstrip("/"))
            elif section and link.section and not section[1]:
                yield link, f'section "{link.section.title.text}"'

"""`--verify REV`: hold a split that someone else made to the proof. It has no plan, so the text is traced."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import classify
from doc_check.core.text import plural
from doc_check.files.revision import difference_since
from doc_check.files.search import files_containing
from doc_check.loading.model import Loader
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference
from doc_check.project.project import Project
from split_claude_md.verify import documents, instructions, led_to, links, triggered


class Tracing(NamedTuple):
    """Each is a list of lines to show."""

    homes: list[str]  # where the text is now, and how it reaches each agent
    lost: list[str]
    astray: list[str]
    broken: list[str]


def project_at(project: Project, revision: str) -> tuple[Project, list[str]]:
    """The project as it was, and the Markdown files that have changed since."""
    difference = difference_since(project.repo, revision)
    changed = list(filter(paths.is_markdown, difference.files))
    for path in filter(paths.is_markdown, difference.unknown):
        raise DocCheckError(f"this clone lacks {path} as it was in {revision}; fetch it first")
    for path in sorted(project.repo.filtered(changed)):
        raise DocCheckError(f"git stores {path} through a filter, so its text in {revision} cannot be read")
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
        ways = _ways(after, new) if own else {}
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
    was = {document.path: set(_texts(document)) for document in documents(before, files)}
    now = {document.path: _texts(document) for document in documents(after, files)}
    flowing = {path: f" {' '.join(texts)} " for path, texts in now.items()}
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    for path, texts in now.items():
        for text in texts:
            holders[text][path] += 1
    moves: Counter[tuple[str, str]] = Counter()
    lost = []
    for source in documents(before, filter(before.agents.reading, files)):
        for line, written in instructions(source):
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
    return [" ".join(text.split()) for _, text in instructions(document)]


def _ways(project: Project, agent: Loader) -> dict[str, str]:
    """How each file reaches the agent."""
    loaded = triggered(agent.everything)
    ways = {document.path: f"it loads {trigger}" for document, trigger in loaded.items()}
    if not agent.loads_on_read:
        for path in ways.keys() - agent.at_root.seen:
            ways[path] = "it loads only in a session that starts in its folder"
    listed = []
    for entries in agent.entries().values():
        listed += [project.repo.real(entry.path) or entry.path for entry in entries if not entry.obstacle]
    for document in led_to(project, [*loaded, *project.documents(listed)], set(project.markdown)):
        ways.setdefault(document.path, "it is not loaded, and a pointer leads to it")
    for path in listed:
        ways[path] = f"it is not loaded, and is listed as a {classify(path).role}"
    return ways


def _broken_links(before: Project, after: Project, source: str, files: set[str]) -> Iterator[str]:
    """Those that lead nowhere now, and those whose line is as it was but leads somewhere else."""
    broken = {}
    old, new = list(links(before, files)), list(links(after, files))
    gone = Counter(lead for link, lead in old if before.resolver.targets(link)) - Counter(lead for _, lead in new)
    changed_lines = {line for line, path, anchor in gone if anchor or path != source}  # that one may follow its text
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
    for document in documents(project, sorted(files)):
        for link in project.references.of(document):
            section, part = resolver.section(link), link.fragment or (link.citation and link.citation.title)
            if link.kind in ("link", "image") and resolver.readings(link) and not resolver.targets(link):
                yield link, paths.name(link.path.rstrip("/"))
            elif section and part and not section[1]:
                yield link, f'section "{part.text}"'

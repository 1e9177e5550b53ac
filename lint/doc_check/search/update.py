"""Bring the index up to date. Only the notes that changed are parsed."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any
from zlib import crc32

from doc_check.core import paths, words
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import RecordKind
from doc_check.core.store import Store, stored
from doc_check.files.tree import Repo
from doc_check.graph.build import open_for_graph
from doc_check.graph.description import committed_day, stated, stated_day, title_of
from doc_check.graph.links import SUPERSEDES, GraphView
from doc_check.markdown.document import Document
from doc_check.markdown.prose.dates import day_in
from doc_check.project.project import Project
from doc_check.search.index import IndexedNote, SearchIndex, SearchScope, Standing
from doc_check.search.terms import terms

Progress = Callable[[Sequence[str], str], Iterable[str]]  # passes the files on, and shows a label and how far it is
_RELATION_WEIGHT = 3  # an author who declares a relation vouches for its target, where a mention may be in passing


def update(index: SearchIndex, scope: SearchScope, changed: set[str], progress: Progress) -> None:
    location, all_markdown, config = scope
    project = open_for_graph(Repo(location, store=Store(os.path.join(location.state_folder, "store"))), config)
    files = project.markdown if all_markdown else project.corpus
    if not files:
        raise DocCheckError(f"nothing to search in {location.root}; without --all, only the agent files count")
    # Links are resolved against the list of files, so the many paths that they probe need no watching.
    watched = set(map(location.absolute, {*project.repo.disk.touched, *project.markdown}))
    if config:
        watched.add(os.path.realpath(config))
    before, unchanged, wanted = dict(index.standings), index.stamps.keys() - changed, set(files)
    for path in before:
        if path not in wanted or location.absolute(path) not in unchanged:
            index.remove(path)
    view, edited = GraphView(project), sorted(wanted - index.standings.keys())
    documents, errors = project.library.open_all(progress(edited, "Reading"))
    index.outside, index.unreadable = len(set(project.markdown) - wanted), list(map(str, errors.values()))
    # Most edits only reword a note, and then no other note need be opened.
    is_reworded = changed <= set(map(location.absolute, edited))
    for path in progress([document.path for document in documents], "Indexing"):
        document, old = project.library.open(path), before.get(path, Standing())
        index.add(path, _read(document), old._replace(outline=_outline(project, view, document)))
        is_reworded &= index.standings[path].outline == old.outline
    if not index.standings:
        raise DocCheckError("cannot read " + "\ncannot read ".join(index.unreadable) + "\nnothing was searched")
    if not is_reworded or before.keys() != index.standings.keys():
        _weigh_all(project, view, index.standings)
    index.save(watched)
    project.repo.store.save()


def _read(document: Document) -> IndexedNote:
    sections = []
    for section in document.sections:
        if not section.is_in_container:
            headings = section.title
            for above in section.ancestors():
                headings += f" {above.title}"
            sections.append((section.lines.start, section.title, " ".join(terms(headings))))
    if not sections or sections[0][0] > 1:
        sections.insert(0, (1, title_of(document), ""))
    name = terms(f"{paths.without_markdown_suffix(document.path)} {title_of(document)}")
    for key in "name", "description", "aliases", "tags":
        name += terms(stated(document, key))
    body = "\n".join(" ".join(terms(line)) for line in document.lines)
    return IndexedNote(" ".join(name), body, sections, document.text)


def _outline(project: Project, view: GraphView, document: Document) -> int:
    """Frontmatter and the first heading also give the names by which wiki links find the note."""
    names = [heading.title for heading in document.headings[:1]]
    if document.frontmatter:
        names.append(document.frontmatter.text)
    links = sorted({(link.target, link.kind, link.relation) for link in view.links(document)})
    return crc32(ascii((names, links, _event_day(project, document))).encode())


def _weigh_all(project: Project, view: GraphView, standings: dict[str, Standing]) -> None:
    documents = project.documents(list(standings))
    incoming: Counter[str] = Counter()
    for document in documents:
        weights: dict[str, int] = {}  # each target counts once
        for link in view.links(document):
            if not link.relation:
                weights.setdefault(link.target, 1)
            elif link.relation != SUPERSEDES:  # to supersede a note is not to vouch for it
                weights[link.target] = _RELATION_WEIGHT
        incoming.update(weights)
    for document in documents:
        path, day, said = document.path, _event_day(project, document), _statements(document)
        standing = standings[path]._replace(link_weight=incoming[path], day=day, successors=view.latest(path))
        standings[path] = standing._replace(is_superseded=view.is_superseded(path), **said["marks"])


@stored()
def _statements(document: Document) -> dict[str, Any]:
    """What the note says of itself. A log of many days is as recent as its latest heading."""
    latest = ""
    for heading in document.headings:
        if found := day_in(heading.title):
            latest = max(latest, found.iso)
    unverified = stated(document, "unverified")
    if not unverified and stated(document, "status").lower() == "unverified":
        unverified = "true"
    elif unverified.lower() in ("false", "no", "off", "null", "~"):
        unverified = ""
    marks = {"source": stated(document, "source") or stated(document, "sources"), "unverified": unverified}
    return {"type": stated(document, "type"), "day": stated_day(document) or latest, "marks": marks}


def _event_day(project: Project, document: Document) -> str:
    """The day of a note that tells what happened at one time, else "". Its `type` counts before its name and title."""
    said, kind = _statements(document), project.kind(document.path)
    looks_dated = kind.record in (RecordKind.LOG, RecordKind.DATED) or day_in(title_of(document))
    is_event = words.pattern("graph.event-type").fullmatch(said["type"]) or (looks_dated and not kind.is_entry_point)
    if not is_event or words.pattern("graph.manual-type").fullmatch(said["type"]):
        return ""
    try:
        if day := said["day"] or committed_day(project.repo.history, document.path):
            return date.fromisoformat(day).isoformat()
        return date.fromtimestamp(os.path.getmtime(project.repo.location.absolute(document.path))).isoformat()
    except (ValueError, OSError):  # such as 30 February
        return ""

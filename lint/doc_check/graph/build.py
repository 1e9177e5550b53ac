"""The graph of a project's documents, and its health figures. It holds no body text."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from doc_check.core.config.model import GraphSettings
from doc_check.files.tree import Repo
from doc_check.graph.description import committed_day, stated_day, title_of
from doc_check.graph.links import GraphView
from doc_check.markdown.document import Document
from doc_check.project.project import Project

TOP_HUBS = 10  # as many as one takes in at a glance


class Node(NamedTuple):
    id: str  # its path
    title: str = ""
    launch: bool = False  # loaded in every session started at the root
    superseded: bool = False
    orphan: bool = False  # no edge touches it
    reason: str = ""  # why an orphan may be one
    unlinked: bool = False  # it links to others, but nothing leads to it
    island: bool = False  # nothing leads to it, or to any note that it is linked with
    date: str = ""  # the day that it states
    committed: str = ""  # the day of the last commit that changed it
    lines: int | None = None


class Edge(NamedTuple):
    source: str
    target: str
    kind: str
    relation: str = ""  # the frontmatter key


class Graph(NamedTuple):
    """Both lists are sorted and free of repeats, and each edge joins two different nodes."""

    nodes: list[Node]
    edges: list[Edge]
    project: str = ""  # its name


def open_for_graph(repo: Repo, config_file: str | None) -> Project:
    """With no [graph] section, the keys under `relations:` still make links."""
    config = Project.of(repo, config_file).config
    return Project(repo, config._replace(graph=config.graph or GraphSettings()))


def build_graph(project: Project, documents: list[Document], with_commits: bool = True) -> Graph:
    view, edges = GraphView(project), set()
    reasons = {document.path: view.reason_to_stand_alone(document.path) for document in documents}
    for document in documents:
        for link in view.links(document):
            if link.target in reasons:
                edges.add(Edge(link.source, link.target, link.kind, link.relation))
    on_island: dict[str, bool] = {}  # for each linked document
    for group in _linked_groups(edges):
        # A way in is a file that needs no link, or one that Markdown outside the graph links to.
        is_island = True
        for path in group:
            if reasons[path] or not view.sources[path] <= group:
                is_island = False
        on_island |= dict.fromkeys(group, is_island)
    at_launch = {file.document.path for file in project.loader.at_root.files}
    nodes = []
    for document in documents:
        path, reason = document.path, reasons[document.path]
        node = Node(path, title_of(document), path in at_launch, view.is_superseded(path))
        if path in on_island:
            node = node._replace(unlinked=not (reason or view.sources[path]), island=on_island[path])
        elif not reason and (view.links(document) or view.sources[path]):
            node = node._replace(orphan=True, reason="linked with Markdown outside the graph")
        else:
            node = node._replace(orphan=True, reason=reason)
        if with_commits:
            node = node._replace(committed=committed_day(project.repo.history, path))
        nodes.append(node._replace(date=stated_day(document), lines=len(document.lines)))
    return Graph(sorted(nodes), sorted(edges), os.path.basename(project.repo.location.root))


def as_record(graph: Graph, hub_percent: int) -> dict[str, Any]:
    """As `--format json` gives it. The text and the page are made from this."""
    nodes, edges = graph.nodes, graph.edges
    kinds, relations = {"import": 0, "reference": 0, "relation": 0}, Counter[str]()
    for edge in edges:
        kinds[edge.kind] += 1
        relations[edge.relation] += 1
    reasons = Counter(node.reason for node in nodes if node.orphan)
    orphans = {"total": reasons.total(), "total_share": round(reasons.total() / len(nodes), 6)}
    orphans |= {"unexplained": reasons[""], "unexplained_share": round(reasons[""] / len(nodes), 6)}
    on_islands = {node.id for node in nodes if node.island}
    islands = _linked_groups(edge for edge in edges if edge.source in on_islands)
    stats = {
        "nodes": len(nodes),
        "edges": len(edges),
        "edges_by_kind": kinds,
        "relations": _ranked(relations),
        "hub_percent": hub_percent,
        "hubs": _hubs(edges, hub_percent),
        "superseded": sum(node.superseded for node in nodes),
        "orphans": orphans | {"by_reason": _ranked(reasons)},
        "launch": sum(node.launch for node in nodes),
        "unlinked": sum(node.unlinked for node in nodes),
        "islands": {"total": len(islands), "nodes": len(on_islands)},
    }
    parts = {"nodes": list(map(_with_nulls, nodes)), "edges": list(map(_with_nulls, edges))}
    return {"version": 1, **parts, "stats": stats, "project": graph.project or None}


def _linked_groups(edges: Iterable[Edge]) -> list[set[str]]:
    """The sets of files that edges join, in either direction."""
    neighbours = defaultdict(set)
    for edge in edges:
        neighbours[edge.source].add(edge.target)
        neighbours[edge.target].add(edge.source)
    groups = []
    while neighbours:
        first, pending = neighbours.popitem()
        group = {first}
        while pending:
            path = pending.pop()
            group.add(path)
            pending |= neighbours.pop(path) - group
        groups.append(group)
    return groups


def _hubs(edges: list[Edge], limit: int) -> list[dict[str, Any]]:
    incoming, outgoing = Counter[str](), Counter[str]()
    for edge in edges:
        incoming[edge.target] += 1
        outgoing[edge.source] += 1
    hubs = []
    for path, links in list(_ranked(incoming + outgoing).items())[:TOP_HUBS]:
        hub = {"id": path, "incoming": incoming[path], "outgoing": outgoing[path]}
        hubs.append(hub | {"share": round(links / len(edges), 6), "over_limit": links * 100 > limit * len(edges)})
    return hubs


def _ranked(counts: Counter[str]) -> dict[str, int]:
    """The commonest first, and without the count of ""."""
    ranked = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
    ranked.pop("", None)
    return ranked


def _with_nulls(item: Node | Edge) -> dict[str, Any]:
    record = item._asdict()
    for key, value in record.items():
        if value == "":
            record[key] = None
    return record

"""The figures that describe a graph."""

from collections import Counter
from typing import NamedTuple

from doc_check.graph.model import EDGE_KINDS, Graph
from doc_check.graph.orphans import linked_groups

TOP_HUBS = 10  # as many as one takes in at a glance


class Hub(NamedTuple):
    id: str
    incoming: int
    outgoing: int
    share: float  # of all edges
    over_limit: bool


class Orphans(NamedTuple):
    total: int
    total_share: float  # of all nodes
    unexplained: int
    unexplained_share: float  # of all nodes too
    by_reason: dict[str, int]


class Islands(NamedTuple):
    total: int
    nodes: int


class Health(NamedTuple):
    nodes: int
    edges: int
    edges_by_kind: dict[str, int]
    relations: dict[str, int]
    hub_percent: int
    hubs: list[Hub]
    superseded: int
    orphans: Orphans
    launch: int
    unlinked: int
    islands: Islands


def health_of(graph: Graph, hub_percent: int) -> Health:
    kinds = Counter(edge.kind for edge in graph.edges)
    islands = islands_of(graph)
    return Health(
        nodes=len(graph.nodes),
        edges=len(graph.edges),
        edges_by_kind={kind: kinds[kind] for kind in EDGE_KINDS},
        relations=_ranked(Counter(edge.relation for edge in graph.edges if edge.relation)),
        hub_percent=hub_percent,
        hubs=_hubs(graph, hub_percent),
        superseded=len([node for node in graph.nodes if node.superseded]),
        orphans=_orphans(graph),
        launch=len([node for node in graph.nodes if node.launch]),
        unlinked=len([node for node in graph.nodes if node.unlinked]),
        islands=Islands(len(islands), sum(map(len, islands))),
    )


def islands_of(graph: Graph) -> list[list[str]]:
    """The notes of each island."""
    on_islands = {node.id for node in graph.nodes if node.island}
    return sorted(map(sorted, linked_groups(edge for edge in graph.edges if edge.source in on_islands)))


def _hubs(graph: Graph, limit: int) -> list[Hub]:
    incoming, outgoing = Counter(edge.target for edge in graph.edges), Counter(edge.source for edge in graph.edges)
    total = len(graph.edges)
    return [
        Hub(node, incoming[node], outgoing[node], _share(links, total), links * 100 > limit * total)
        for node, links in list(_ranked(incoming + outgoing).items())[:TOP_HUBS]
    ]


def _orphans(graph: Graph) -> Orphans:
    reasons = Counter(node.reason for node in graph.nodes if node.orphan)
    total, nodes = reasons.total(), len(graph.nodes)
    unexplained = reasons.pop("", 0)
    return Orphans(total, _share(total, nodes), unexplained, _share(unexplained, nodes), _ranked(reasons))


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _share(part: int, whole: int) -> float:
    return round(part / whole, 6)

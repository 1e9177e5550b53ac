"""A graph of documents. It holds no body text."""

from typing import Literal, NamedTuple

EdgeKind = Literal["import", "reference", "relation"]
EDGE_KINDS: tuple[EdgeKind, ...] = ("import", "reference", "relation")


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
    kind: EdgeKind
    relation: str = ""  # the frontmatter key


class Graph(NamedTuple):
    """Both lists are sorted and free of repeats, and each edge joins two different nodes."""

    nodes: list[Node]
    edges: list[Edge]
    project: str = ""  # its name

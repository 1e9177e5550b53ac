"""The graph for programs."""

import json
from typing import Any

from doc_check.graph.health import Health
from doc_check.graph.model import Graph

VERSION = 1


def as_record(graph: Graph, health: Health) -> dict[str, Any]:
    return {
        "version": VERSION,
        "nodes": [
            node._asdict() | {"title": node.title or None, "reason": node.reason or None} for node in graph.nodes
        ],
        "edges": [edge._asdict() | {"relation": edge.relation or None} for edge in graph.edges],
        "stats": health._asdict()
        | {"hubs": [hub._asdict() for hub in health.hubs], "orphans": health.orphans._asdict()},
    }


def as_json(graph: Graph, health: Health) -> str:
    return json.dumps(as_record(graph, health), indent=2) + "\n"

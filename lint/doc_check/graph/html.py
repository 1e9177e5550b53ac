"""The graph as one page that works offline."""

import base64
import hashlib
import json
from collections import Counter
from importlib.resources import files
from string import Template
from typing import Any

from doc_check.core import paths
from doc_check.graph.build import Graph
from doc_check.graph.layout import lay_out

_SCRIPTS = ("data.js", "map.js", "view.js", "labels.js", "lists.js", "panel.js", "navigation.js")
_COLOURS = 12  # as many as page.css defines


def as_html(graph: Graph, record: dict[str, Any]) -> str:
    script = "".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        graph=_embedded(record | {"groups": colour_groups([node.id for node in graph.nodes])}),
        layout=_embedded(lay_out(graph)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def colour_groups(notes: list[str]) -> list[str]:
    """Each note's nearest coloured folder, or "" for none. The folders with the most notes beneath them get colours."""
    lineages = [paths.lineage(paths.parent(note)) for note in notes]
    sizes: Counter[str] = Counter()
    for lineage in lineages:
        sizes.update(lineage)
    coloured = {folder for folder, size in sizes.most_common(1 + _COLOURS) if size > 1 or "/" not in folder}
    return [next(filter(coloured.__contains__, lineage), "") for lineage in lineages]


def _asset(name: str) -> str:
    return (files("doc_check.graph") / "page" / name).read_text("utf-8")


def _embedded(value: object) -> str:
    """With no `<`, no title can end the script element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")

"""The graph as one page that works offline. This module needs the `graph` extra.

Linked notes are divided into clusters. Each is laid out alone, and the clusters are then placed as discs, so they stay
apart. Orphans get rows of their own. A point is a complex number, and a length is in pixels at a zoom of 1.
"""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from importlib.resources import files
from math import ceil, pi, sqrt
from string import Template
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from doc_check.core import paths
from doc_check.graph.build import TOP_HUBS, Graph

_SCRIPTS = ("data.js", "map.js", "view.js", "labels.js", "lists.js", "panel.js", "navigation.js")
_COLOURS = 12  # as many as page.css defines
_BODIES = 150  # the most that one force layout takes, since its time is quadratic
_RADIUS, _MOST_RADIUS, _ROOM = 4.0, 30, 165  # a small map spreads over that room, to leave space for its labels
_NODE_MARGIN, _CLUSTER_MARGIN, _BLOCK_MARGIN = 3.5, 15, 130
_ORPHAN_STEP, _LABEL_WIDTH, _CAPTION_HEIGHT = 19, 230, 56
_SCREEN_ROWS = 36  # so many labels fit one above the other
_HUB_LINKS = 8  # with fewer, a note is no hub even on a small map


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
    sizes: Counter[str] = Counter()
    for note in notes:
        sizes.update(paths.lineage(paths.parent(note)))
    coloured, groups = dict(sizes.most_common(1 + _COLOURS)), []  # the root comes first, and takes no colour
    for folder in map(paths.parent, notes):
        # A subfolder of one note reads better in its parent's colour.
        while folder and (folder not in coloured or (sizes[folder] == 1 and "/" in folder)):
            folder = paths.parent(folder)
        groups.append(folder)
    return groups


def lay_out(graph: Graph) -> dict[str, Any]:
    """Nodes go by their place in the graph's list. `margin` is the free space around each linked one."""
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    network: nx.Graph[int] = nx.Graph()
    for edge in graph.edges:
        network.add_edge(numbers[edge.source], numbers[edge.target])
    radii, points = np.full(len(numbers), _RADIUS), np.zeros(len(numbers), complex)
    for number, links in network.degree:
        radii[number] = round(min(_RADIUS + 1.7 * sqrt(links - 1), _MOST_RADIUS), 1)
    margin = round(max(_NODE_MARGIN, _ROOM / sqrt(len(network) or 1) - 2 * _NODE_MARGIN), 1)
    clusters, reaches = _clusters(network), []
    cluster_of: dict[int, int] = {}
    for number, members in enumerate(clusters):
        points[members] = _discs(nx.Graph(network.subgraph(members)), members, radii[members] + margin)
        reaches.append(max(abs(points[members]) + radii[members]) + max(margin, _CLUSTER_MARGIN))
        cluster_of |= dict.fromkeys(members, number)
    if clusters:
        between: nx.Graph[int] = nx.MultiGraph()
        for one, other in network.edges:
            between.add_edge(cluster_of[one], cluster_of[other])
        centres = _discs(between, list(range(len(clusters))), np.array(reaches))
        for members, centre in zip(clusters, centres, strict=True):
            points[members] += centre
    captions = _place_orphans(graph, points)
    nodes = []
    for point, radius in zip(points, radii, strict=True):
        nodes.append((round(point.real), round(point.imag), radius))
    return {"nodes": nodes, "clusters": clusters, "captions": captions, "margin": margin}


def _clusters(network: "nx.Graph[int]") -> list[list[int]]:
    """A hub with under a third of its links in its own cluster serves the whole map, and so stands alone."""
    hubs = dict(Counter(dict(network.degree)).most_common(TOP_HUBS))
    for one, other, link in network.edges(data=True):  # a link to a hub says little of where a note belongs
        link["closeness"] = 1 / sqrt(max(len(network[one]), len(network[other])))
    clusters = []
    for members in nx.community.louvain_communities(network, "closeness", seed=1):
        for hub in sorted(hubs.keys() & members):
            if hubs[hub] >= _HUB_LINKS and 0 < 3 * len(members.intersection(network[hub])) < hubs[hub]:
                members.remove(hub)
                clusters.append([hub])
        clusters.append(sorted(members))
    return clusters


def _discs(network: "nx.Graph[int]", members: list[int], radii: NDArray[Any]) -> NDArray[Any]:
    """Centres around the origin, with linked members near each other and none overlapping."""
    if len(members) > _BODIES:  # a sunflower's seed head, with the largest in the middle
        order = np.argsort(-radii, kind="stable")
        return _filled(radii, order, np.argsort(order) * pi * (3 - sqrt(5)))
    placed = nx.spring_layout(network, seed=1)
    loose = np.array([complex(*placed[member]) for member in members])
    # Keep each one's direction and rank from the centre, but crowd them. Then push apart those that overlap.
    points: NDArray[Any] = 0.7 * _filled(radii, np.argsort(abs(loose), kind="stable"), np.angle(loose))
    gives_way = radii**2 / (radii[:, None] ** 2 + radii**2)  # the smaller one moves more
    for _ in range(200):
        apart = points[:, None] - points
        overlaps = np.maximum(radii[:, None] + radii - abs(apart), 0) * (apart != 0)
        if overlaps.max() < 1:
            break
        points += (apart * overlaps * gives_way / (abs(apart) + 1e-9)).sum(1)
    return points


def _filled(radii: NDArray[Any], order: NDArray[Any], angles: NDArray[Any]) -> NDArray[Any]:
    """Discs that fill a circle evenly, in this order from its centre, with room to spare."""
    areas = radii[order] ** 2
    return np.asarray(1.4 * np.sqrt(np.cumsum(areas) - 0.9 * areas)[np.argsort(order)] * np.exp(angles * 1j))


def _place_orphans(graph: Graph, points: NDArray[Any]) -> list[int]:
    """One block per reason, to the right of the linked notes. Returns the first of each, where its caption stands."""
    blocks = defaultdict(list)
    for number, node in enumerate(graph.nodes):
        if node.orphan:
            blocks[node.reason].append(number)
    corner = complex(round(points.real.max()) + _BLOCK_MARGIN, round(points.imag.min()))
    # A larger map is drawn smaller, while its captions and labels keep their size.
    height = max(np.ptp(points.imag), sqrt(sum(map(len, blocks.values())) * _ORPHAN_STEP * _LABEL_WIDTH))
    spread = max(np.ptp(points.real) / (_SCREEN_ROWS * _ORPHAN_STEP) * 1.2, 1)
    for reason, members in sorted(blocks.items()):
        # The unexplained are the ones to act on, so their names always get room. Many with a reason are packed.
        width, least_rows = _LABEL_WIDTH, _SCREEN_ROWS
        if reason and len(members) > _SCREEN_ROWS:
            width, least_rows = _ORPHAN_STEP, 1
        rows = max(least_rows, ceil(sqrt(len(members) * width / _ORPHAN_STEP / 1.4)))  # the shape of a screen
        step = _ORPHAN_STEP
        if not reason and len(members) <= 2 * _SCREEN_ROWS:  # few enough to be read with the whole map in view
            step = round(step * spread)
        columns, places = np.divmod(np.arange(len(members)), rows)
        points[members] = corner + columns * width + places * step * 1j
        corner += (places.max() * step + max(_CAPTION_HEIGHT, round(height / 16))) * 1j
    return [members[0] for _, members in sorted(blocks.items())]


def _asset(name: str) -> str:
    return (files("doc_check.graph") / "page" / name).read_text("utf-8")


def _embedded(value: object) -> str:
    """With no `<`, no title can end the script element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")

"""An order of vertices that follows from the shape of the graph, so that it tells nothing of their names.

Vertices start in cells by label. Cells are split by how their members are joined to other cells until nothing splits,
and then one member of a cell is set apart and splitting resumes. Members that are still together by then are nearly
always interchangeable, so the choice does not show in the result.
"""

from collections import defaultdict, deque
from collections.abc import Callable


def order_by_shape(labels: dict[str, str], arcs: list[tuple[str, str, str]], key: Callable[[str], bytes]) -> list[str]:
    """`labels` has every vertex, an arc is a source, a target and a label, and `key` makes that choice."""
    neighbours = defaultdict(list)
    for source, target, label in arcs:
        neighbours[source].append((target, f"from {label}"))
        neighbours[target].append((source, f"to {label}"))
    cells, cell_of = [set(labels)], dict.fromkeys(labels, 0)

    def refine(first_ties: dict[str, list[str]], *unused_cells: int) -> None:
        pending = deque([*unused_cells, *_split(cells, cell_of, first_ties)])
        while pending:
            ties = defaultdict(list)
            for vertex in cells[pending.popleft()]:
                for neighbour, label in neighbours[vertex]:
                    ties[neighbour].append(label)
            pending += _split(cells, cell_of, ties)

    refine({vertex: [label] for vertex, label in labels.items()}, 0)
    for number, cell in enumerate(cells):  # the list grows as cells split, and the loop is meant to reach the new ones
        for vertex in sorted(cell, key=key):
            if cell_of[vertex] == number:
                refine({vertex: []})
    return sorted(labels, key=cell_of.__getitem__)


def _split(cells: list[set[str]], cell_of: dict[str, int], ties: dict[str, list[str]]) -> range:
    """Vertices with the same ties leave their cell together. Returns the numbers of the new cells."""
    first, parts = len(cells), defaultdict(set)
    for vertex, tie in ties.items():
        parts[cell_of[vertex], *sorted(tie)].add(vertex)
    for _, part in sorted(parts.items()):
        number = cell_of[min(part)]
        cells[number] -= part
        if len(part) > len(cells[number]):  # the smaller half moves, so that the time is near-linear
            cells[number], part = part, cells[number]
        if part:
            cell_of.update(dict.fromkeys(part, len(cells)))
            cells.append(part)
    return range(first, len(cells))

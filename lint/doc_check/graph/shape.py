"""An order of vertices that follows from the shape of the graph, so that it tells nothing of their names.

Vertices start in cells by label. Cells are split by how their members are joined to other cells until nothing splits,
and then one member of a cell is set apart and splitting resumes. Members that are still together by then are nearly
always interchangeable, so the choice does not show in the result.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from itertools import chain


def order_by_shape(
    labels: Mapping[str, str], arcs: Iterable[tuple[str, str, str]], tiebreak: Callable[[str], bytes]
) -> list[str]:
    """`labels` has every vertex, and an arc is a source, a target and a label. Time is near-linear."""
    partition = _Partition(labels, arcs)
    # The list grows as cells split, and the loop is meant to reach the new ones.
    for index, cell in enumerate(partition.cells):
        for vertex in sorted(cell, key=tiebreak):
            if vertex in cell and len(cell) > 1:
                partition.set_apart(index, vertex)
    return list(chain.from_iterable(partition.cells))


class _Partition:
    def __init__(self, labels: Mapping[str, str], arcs: Iterable[tuple[str, str, str]]) -> None:
        self._neighbours: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for source, target, label in arcs:
            self._neighbours[source].append((target, f"from {label}"))
            self._neighbours[target].append((source, f"to {label}"))
        self.cells: list[set[str]] = []
        self._cell_of: dict[str, int] = {}
        self._pending: deque[int] = deque()
        by_label = defaultdict(set)
        for vertex, label in labels.items():
            by_label[label].add(vertex)
        for label in sorted(by_label):
            self._add(by_label[label])
        self._refine()

    def set_apart(self, index: int, vertex: str) -> None:
        self._split(index, [{vertex}])
        self._refine()

    def _refine(self) -> None:
        while self._pending:
            ties = defaultdict(list)
            for vertex in self.cells[self._pending.popleft()]:
                for neighbour, label in self._neighbours[vertex]:
                    ties[neighbour].append(label)
            parts: dict[int, dict[tuple[str, ...], set[str]]] = defaultdict(lambda: defaultdict(set))
            for vertex, tie in ties.items():
                parts[self._cell_of[vertex]][tuple(sorted(tie))].add(vertex)
            for index in sorted(parts):
                self._split(index, [parts[index][tie] for tie in sorted(parts[index])])

    def _split(self, index: int, parts: list[set[str]]) -> None:
        """The largest part keeps the cell, so that no vertex moves more than log n times."""
        cell = self.cells[index]
        for part in parts:
            cell -= part
        largest = max(parts, key=len)
        if len(largest) > len(cell):
            parts = [set(cell), *(part for part in parts if part is not largest)]
            cell.clear()
            cell |= largest
        for part in filter(None, parts):
            self._add(part)

    def _add(self, cell: set[str]) -> None:
        self._cell_of.update(dict.fromkeys(cell, len(self.cells)))
        self._pending.append(len(self.cells))
        self.cells.append(cell)

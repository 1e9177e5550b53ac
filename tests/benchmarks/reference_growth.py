"""How the time to judge dead references grows with their number. Linear growth gives a ratio near 4.

python tests/benchmarks/reference_growth.py
"""

import gc
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from doc_check.api.references import ReferencesView
from support import Sandbox, bullets

GROWTH = 4
WORST_RATIO = 8  # quadratic growth gives 16


def links_in_a_paragraph(count):
    return {"CLAUDE.md": bullets(count, "[a](g{n}.md) src/g{n}.py")}


def names_in_a_list(count):
    return {"CLAUDE.md": bullets(count, "- `gone_name_{n}.py`")}


def citations_into_headings(count):
    citations = bullets(count, '- `plan.md` "Lost part {n}", plan.md § Part gone {n}, plan.md §7.{n}')
    return {"CLAUDE.md": citations, "plan.md": bullets(count, "## 7.0.{n} Lost chapter {n}")}


SHAPES = {links_in_a_paragraph: 5_000, names_in_a_list: 20_000, citations_into_headings: 3_000}


def seconds(files):
    with tempfile.TemporaryDirectory() as folder:
        project = Sandbox(Path(folder)).commit({"src/app.py": "", **files}).project()
        start = time.process_time()
        view, document = ReferencesView(project), project.library.open("CLAUDE.md")
        view.dead([document])
        view.dead_sections(view.of(document))
        return time.process_time() - start


def main():
    gc.disable()  # as the command does
    ratios = []
    for shape, count in SHAPES.items():
        seconds(shape(10))  # compiles the patterns
        few, many = seconds(shape(count // GROWTH)), seconds(shape(count))
        ratios.append(many / few)
        print(f"{shape.__name__}: {count:,} take {many:.2f} s, {ratios[-1]:.1f} times as long as a quarter of them")
    return 0 if max(ratios) <= WORST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())

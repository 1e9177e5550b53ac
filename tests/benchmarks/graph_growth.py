"""How the time of `doc-check graph` grows from 1,000 generated notes to 10,000."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from graph.sample_wiki import sample_wiki, write

COMMAND = [str(Path(sysconfig.get_path("scripts"), "doc-check")), "graph"]
MODES = ["--format json", "--format json --public", "--format html"]
ROUNDS = 3


def seconds(folder, mode):
    """Processor time, which other work on the machine disturbs less than the clock's."""
    start = os.times()
    subprocess.run([*COMMAND, *mode.split()], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def main():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        write(small, sample_wiki(1_000, 2_500))
        write(large, sample_wiki(10_000, 25_000))
        print("| Options | 1,000 notes | 10,000 notes | Growth |\n|---|---|---|---|")
        for mode in MODES:
            rounds = [(seconds(small, mode), seconds(large, mode)) for _ in range(ROUNDS)]
            few, many = map(min, zip(*rounds, strict=True))
            print(f"| `{mode}` | {few:.2f} s | {many:.2f} s | {many / few:.1f} |")


if __name__ == "__main__":
    main()

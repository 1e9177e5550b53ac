"""Time doc-check beside other linters, offline and interleaved: python tests/benchmarks/peers.py DIR

DIR holds one git clone per repository. agnix, skillsaw, lychee and ctxlint must be on PATH.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from doc_check.project.project import Project
from doc_check.repo.location import locate

TARGETS = [
    ("warm", "agnix", 2),
    ("cold", "agnix", None),
    ("cold", "skillsaw", 2 / 3),
    ("cold", "ctxlint", 1 / 5),
    ("cold", "lychee", None),
]


def commands(root, empty_config):
    """None of these may run a repository's code or use the network. lychee finds no files itself, so it gets ours."""
    files = Project.open(locate(str(root))).corpus
    return {
        "warm": ["doc-check"],
        "cold": ["doc-check", "--no-cache"],
        "agnix": ["agnix", "."],
        "skillsaw": ["skillsaw", "lint", "--no-custom-rules", "--no-plugins", "--no-progress", "."],
        "ctxlint": ["ctxlint", "."],
        "lychee": [
            "lychee",
            "--offline",
            "--no-progress",
            "--include-fragments",
            "--config",
            empty_config,
            "--",
            *files,
        ],
    }


def seconds(command, root, home):
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=root, env=os.environ | {"HOME": home}, stdin=subprocess.DEVNULL, capture_output=True
    )
    elapsed = time.perf_counter() - start
    # lychee's status for broken links is 2.
    if done.returncode not in (0, 1) and (command[0], done.returncode) != ("lychee", 2):
        sys.exit(f"{command[0]} failed in {root}: {done.stderr.decode(errors='replace')[-300:]}")
    return elapsed


def measure(root, rounds, home):
    """Each tool's median, after one round that only warms the caches."""
    runs = list(commands(root, os.path.join(home, "empty.toml")).items())
    times = {name: [] for name, _ in runs}
    for _ in range(rounds + 1):
        random.shuffle(runs)
        for name, command in runs:
            times[name].append(seconds(command, root, home))
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if missing := [tool for tool in ("doc-check", "agnix", "skillsaw", "ctxlint", "lychee") if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    random.seed(0)
    results = []
    with tempfile.TemporaryDirectory() as home:
        Path(home, "empty.toml").touch()
        for root in sorted(options.folder.iterdir()):
            results.append(measure(root, options.rounds, home))
            print(
                f"{root.name:<46}", *(f"{name} {value * 1000:>5.0f}" for name, value in results[-1].items()), flush=True
            )
    print(
        "\nMedian ms:",
        *(f"{name} {statistics.median(each[name] for each in results) * 1000:.0f}" for name in results[0]),
    )
    for ours, peer, target in TARGETS:
        ratio = statistics.median(each[ours] / each[peer] for each in results)
        print(f"{ours} / {peer}: {ratio:.2f}" + (f" (target {target:.2f})" if target else ""))


if __name__ == "__main__":
    main()

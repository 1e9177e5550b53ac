"""Time doc-check beside other linters, offline and interleaved: python tests/benchmarks/peers.py CLONE...

docs/performance.md names the clones. Each is copied, and the copy is edited between runs.
agnix and skillsaw must be on PATH.
"""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from doc_check.files.location import locate
from doc_check.project.project import Project

PEERS = {
    "agnix": ["agnix", "."],
    "skillsaw": ["skillsaw", "lint", "--no-custom-rules", "--no-plugins", "--no-progress", "."],
}
# These have no target, so they run once, where they are installed. lychee is given the files that we check.
OTHER_PEERS = {
    "ctxlint": ["ctxlint", "."],
    "lychee": ["lychee", "--offline", "--no-progress", "--include-fragments", "--config", os.devnull, "--"],
}
# What is timed, what it is divided by, and the targets for the median and for the worst repository.
RATIOS = [
    ("document edit", "skillsaw", 0.35, 0.6),
    ("source edit", "skillsaw", 0.35, 0.6),
    ("new commit", "skillsaw", None, None),
    ("no cache", "skillsaw", 0.67, None),
    ("start and git", "skillsaw", None, None),
    ("first run", "skillsaw", None, None),
    ("no cache", "agnix", None, None),
    ("no cache", "ctxlint", None, None),
    ("no cache", "lychee", None, None),
    ("no change", "agnix", 1.5, None),
    ("source edit", "document edit", None, None),
    ("new commit", "document edit", None, None),
]
SOURCE_SUFFIXES = (".py", ".ts", ".tsx", ".js", ".go", ".rs", ".rb", ".java", ".dart", ".mojo")
SETTLE_SECONDS = 0.03  # a run keeps no report while a file is younger than a clock tick
# A check with no cache, which prints the processor time that no tuning of its own work could save.
START_AND_GIT = """
import resource, sys, time
import doc_check.engine.check, doc_check_rules
from doc_check.frontend.cli.main import main
start = time.process_time()
main()
print(start + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), file=sys.stderr)
"""


def processor_time():
    """Of the commands that have ended, and of those that they started."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Copy:
    def __init__(self, clone, folder, clock):
        self._clock = clock
        self.root = Path(shutil.copytree(clone, Path(folder, "copy"), symlinks=True))
        self._environment = os.environ | {"HOME": folder}
        project = Project.open(locate(str(self.root)))
        self.files = project.corpus
        self.commits = int(self.git("rev-list", "--count", "HEAD"))
        roots = [path for path in ("CLAUDE.md", "AGENTS.md") if path in project.corpus] or project.corpus
        self._document = max(roots, key=lambda path: len(project.repo.read(path)))
        changed = self.git("log", "--format=", "--name-only", "--no-renames", "-z", "-500").decode(errors="replace")
        sources = [
            path for path in changed.split("\0") if path.endswith(SOURCE_SUFFIXES) and path in project.repo.files
        ]
        # The file that changes most often, which has the longest history to read.
        counts = Counter(sources)
        self._source = max(counts, key=counts.get, default=".gitignore")
        self._edits = 0

    def git(self, *args):
        settings = "user.name=Benchmark", "user.email=benchmark@example.invalid", f"core.hooksPath={os.devnull}"
        options = [word for setting in (*settings, "gc.auto=0") for word in ("-c", setting)]
        return subprocess.run(["git", *options, *args], cwd=self.root, check=True, capture_output=True).stdout

    def seconds(self, *command):
        time.sleep(SETTLE_SECONDS)
        start = self._clock()
        done = subprocess.run(
            command, cwd=self.root, env=self._environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        elapsed = self._clock() - start
        # lychee's status for broken links is 2.
        if done.returncode not in (0, 1) and (command[0], done.returncode) != ("lychee", 2):
            sys.exit(f"{command[0]} failed: {done.stderr.decode(errors='replace')[-300:]}")
        return elapsed

    def start_and_git(self):
        command = [sys.executable, "-P", "-c", START_AND_GIT, "--no-cache"]
        done = subprocess.run(command, cwd=self.root, env=self._environment, capture_output=True, check=True)
        return float(done.stderr.split()[-1])

    def round(self):
        """Each run of doc-check with a cache starts from what the one before it left, so their order is fixed."""
        times = {}
        turns = [*PEERS, "no cache", "cached"]
        random.shuffle(turns)
        for turn in turns:
            if turn == "cached":
                times |= self._cached_runs()
            else:
                times[turn] = self.seconds(*PEERS.get(turn, ["doc-check", "--no-cache"]))
        return times

    def _cached_runs(self):
        self._edits += 1
        times = {}
        # The new line names a symbol that no run has looked for.
        self._append(self._document, f"\nCall `benchmark_step_{self._edits}()` before a release.\n")
        times["document edit"] = self.seconds("doc-check")
        self._append(self._source, f"\nbenchmark_value_{self._edits} = 1\n")
        times["source edit"] = self.seconds("doc-check")
        self._commit()
        times["new commit"] = self.seconds("doc-check")
        times["no change"] = self.seconds("doc-check")
        return times

    def _commit(self):
        """`git commit` refuses in a clone that leaves out large blobs."""
        self.git("update-index", "--add", "--", self._document, self._source)
        tree = self.git("write-tree", "--missing-ok").strip()
        self.git("update-ref", "HEAD", self.git("commit-tree", "-p", "HEAD", "-m", "Edit", tree).strip())

    def _append(self, path, text):
        with open(self.root / path, "a", encoding="utf-8") as file:
            file.write(text)


def measure(clone, rounds, clock):
    """The median of each kind of run, after one that fills the cache."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Copy(clone, folder, clock)
        once = {"first run": copy.seconds("doc-check"), "start and git": copy.start_and_git()}
        for peer in filter(shutil.which, OTHER_PEERS):
            once[peer] = copy.seconds(*OTHER_PEERS[peer], *(copy.files if peer == "lychee" else ()))
        timed = [copy.round() for _ in range(rounds)]
    medians = {name: statistics.median(times[name] for times in timed) for name in sorted(timed[0])}
    return {"files": len(copy.files), "commits": copy.commits, "seconds": once | medians}


def summarise(results):
    times = {name: result["seconds"] for name, result in results.items()}
    print(f"\nMedians over {len(times)} repositories:")
    for run in next(iter(times.values())):
        print(f"  {run}: {statistics.median(each[run] for each in times.values()) * 1000:.0f} ms")
    for ours, other, *targets in RATIOS:
        if other in OTHER_PEERS and not shutil.which(other):
            continue
        ratios = {name: each[ours] / each[other] for name, each in times.items()}
        worst = max(ratios, key=ratios.get)
        median_goal, worst_goal = (f" (target {target})" if target else "" for target in targets)
        median = statistics.median(ratios.values())
        print(f"{ours} / {other}: median {median:.2f}{median_goal}, worst {ratios[worst]:.2f}{worst_goal} in {worst}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every figure to FILE")
    parser.add_argument(
        "--processor-time",
        dest="clock",
        action="store_const",
        const=processor_time,
        default=time.perf_counter,
        help="count that and not the time that passes, for a busy machine",
    )
    options = parser.parse_args()
    if missing := [tool for tool in ("doc-check", *PEERS) if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    random.seed(0)
    results = {}
    for clone in options.clones:
        result = results[clone.name] = measure(clone, options.rounds, options.clock)
        times = ", ".join(f"{run} {seconds * 1000:.0f}" for run, seconds in result["seconds"].items())
        print(f"{clone.name} ({result['files']} files, {result['commits']} commits), in ms: {times}", flush=True)
        if options.json:
            options.json.write_text(json.dumps(results, indent=1))
    summarise(results)


if __name__ == "__main__":
    main()

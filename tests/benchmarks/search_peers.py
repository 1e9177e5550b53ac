"""`doc-check search` beside bm25s and ripgrep, on 1,000 and 10,000 generated notes.

It needs `pip install bm25s`, and `rg` on PATH. Each figure is a whole command, start-up included, as an agent runs it.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from itertools import accumulate
from pathlib import Path

DOC_CHECK = str(Path(sysconfig.get_path("scripts"), "doc-check"))
SIZES = 1_000, 10_000
INDEX_ROUNDS, QUERY_ROUNDS = 2, 7
SYLLABLES = [consonant + vowel for consonant in "bdgklmnprtvz" for vowel in "aiou"]
WORDS = [first + second + third for first in SYLLABLES for second in SYLLABLES for third in SYLLABLES[:9]]
QUERY = [WORDS[rank] for rank in (20, 200, 700, 3_000)]  # from a word that most notes hold to a rare one

BM25S_INDEX = """
import bm25s, pathlib, Stemmer
files = sorted(pathlib.Path("notes").rglob("*.md"))
tokens = bm25s.tokenize([file.read_text() for file in files], stemmer=Stemmer.Stemmer("english"), show_progress=False)
retriever = bm25s.BM25()
retriever.index(tokens, show_progress=False)
retriever.save(".git/bm25s")
"""
BM25S_QUERY = """
import bm25s, Stemmer, sys
tokens = bm25s.tokenize(" ".join(sys.argv[1:]), stemmer=Stemmer.Stemmer("english"), show_progress=False)
print(bm25s.BM25.load(".git/bm25s", mmap=True).retrieve(tokens, k=10, show_progress=False))
"""


def write_project(root, count):
    """Notes of some 2 KB in four sections, whose words are as unevenly common as in real text."""
    chance = random.Random(1)
    weights = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

    def words(length):
        return " ".join(chance.choices(WORDS, cum_weights=weights, k=length))

    for number in range(count):
        other = chance.randrange(count)
        sections = "".join(f"## {words(2)}\n\n{words(35)}.\n\n- {words(15)}\n- {words(15)}\n\n" for _ in range(4))
        file = root / f"notes/{number % 50}/{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# {words(3)}\n\n{sections}See [this](../{other % 50}/{other}.md).\n")
    (root / "CLAUDE.md").write_text("# Project\n")
    for arguments in (
        "init -q",
        "add -A",
        "-c user.name=A -c user.email=a@example.invalid -c gc.auto=0 commit -qm Notes",
    ):
        subprocess.run(["git", *arguments.split()], cwd=root, check=True)


def seconds(root, command, before=None, rounds=QUERY_ROUNDS):
    """The least processor time of several runs, which other work on the machine disturbs less than the clock's."""
    times = []
    for _ in range(rounds):
        if before:
            before()
        start = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, check=True)
        end = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime)
    return min(times)


def measure(root):
    def forget():
        shutil.rmtree(root / ".git/doc-check", ignore_errors=True)

    def edit():
        with open(root / "notes/0/0.md", "a") as file:
            file.write("More.\n")
        time.sleep(0.1)

    def add():
        (root / f"notes/new-{time.time_ns()}.md").write_text("# New\n")
        time.sleep(0.1)

    search = [DOC_CHECK, "search", "--all", *QUERY]
    return {
        "`doc-check search`, building the index": seconds(root, search, forget, INDEX_ROUNDS),
        "`doc-check search`, after one edit": seconds(root, search, edit, INDEX_ROUNDS),
        "`doc-check search`, after a new note": seconds(root, search, add, INDEX_ROUNDS),
        "`doc-check search`, nothing changed": seconds(root, search),
        "`doc-check`, nothing changed": seconds(root, [DOC_CHECK]),
        "bm25s, building the index": seconds(root, [sys.executable, "-c", BM25S_INDEX], rounds=INDEX_ROUNDS),
        "bm25s, a query": seconds(root, [sys.executable, "-c", BM25S_QUERY, *QUERY]),
        "ripgrep, the files with any of the words": seconds(root, ["rg", "-il", "|".join(QUERY), "."]),
    }


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's idle threads would count against bm25s
    columns = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_project(Path(folder), size)
            columns.append(measure(Path(folder)))
    few, many = columns
    print(f"| Command | {SIZES[0]:,} notes | {SIZES[1]:,} notes | Growth |\n|---|---|---|---|")
    for name in few:
        print(f"| {name} | {few[name]:.2f} s | {many[name]:.2f} s | {many[name] / few[name]:.1f} |")
    for size, times in zip(SIZES, columns, strict=True):
        ratio = times["`doc-check search`, nothing changed"] / times["`doc-check`, nothing changed"]
        print(f"At {size:,} notes, a query takes {ratio:.2f} times as long as a warm check.")


if __name__ == "__main__":
    main()

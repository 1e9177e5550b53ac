"""How a check's time grows with ten times the notes, and ten times the commits: python tests/benchmarks/growth.py"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SENTENCE = "The service keeps each order until it is paid, and then hands it to the warehouse for **packing**. "
MODULES = 200


def note(number, count, chance):
    """About 5 KB, with links, paths, a command, a symbol and now and then a stale path."""
    parts = [f"# Note {number}\n"]
    for section in range(6):
        other, module = chance.randrange(count), chance.randrange(MODULES)
        path = f"src/gone_{module}.py" if chance.random() < 0.02 else f"src/module_{module}.py"
        parts.append(f"## Part {section}\n\n{SENTENCE * 6}\n")
        parts.append(
            f"- See [note {other}](../{other % 100}/{other}.md#part-1) and `{path}`.\n- Call `step_{module}()`.\n"
        )
    return "\n".join([*parts, "```sh\nmake test\n```\n"])


def build(root, notes, commits):
    """Most commits change one module; every tenth also renames a file, so that history has work to give."""
    chance = random.Random(0)
    files = {f".claude/notes/{n % 100}/{n}.md": note(n, notes, chance) for n in range(notes)}
    files |= {
        f"src/{kind}_{n}.py": f"def step_{n}():\n    return '{kind}'\n"
        for kind in ("module", "gone")
        for n in range(MODULES)
    }
    files |= {"CLAUDE.md": "# Shop\n", "Makefile": "test:\n\ttrue\n", "src/moving_0.py": "print('moving')\n"}
    changes = [[put(path, text) for path, text in files.items()], [f"D src/gone_{n}.py\n" for n in range(MODULES)]]
    for n in range(commits):
        changes.append([put(f"src/module_{n % MODULES}.py", f"def step_{n % MODULES}():\n    return {n}\n")])
        if n % 10 == 0:
            changes[-1].append(f"R src/moving_{n // 10}.py src/moving_{n // 10 + 1}.py\n")
    header = "commit refs/heads/main\ncommitter Test <test@example.invalid> {} +0000\ndata 0\n"
    stream = "".join(header.format(1_700_000_000 + n) + "".join(change) for n, change in enumerate(changes))
    root.mkdir()
    for command, stdin in (
        (["init", "-qb", "main"], ""),
        (["fast-import", "--quiet"], stream),
        (["reset", "-q", "--hard"], ""),
    ):
        subprocess.run(["git", *command], cwd=root, input=stdin, text=True, check=True)
    return root


def put(path, text):
    return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"


def cost(root, *options):
    """Seconds, and the peak MiB of the largest process."""
    time.sleep(0.03)  # files that are younger than a clock tick are not remembered
    start = time.perf_counter()
    process = subprocess.Popen(["doc-check", *options], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 1:
        sys.exit("the check should have found the stale paths")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def costs(root):
    found = {"no cache": cost(root, "--no-cache"), "first run": cost(root)}
    with open(root / "CLAUDE.md", "a") as file:
        file.write("\nCall `one_more_step()`.\n")
    return found | {"after an edit": cost(root)}


def main():
    with tempfile.TemporaryDirectory() as folder:
        for label, sizes in {"notes": [(1000, 10), (10_000, 10)], "commits": [(20, 5000), (20, 50_000)]}.items():
            small, large = (
                costs(build(Path(folder, f"{notes}-{commits}"), notes, commits)) for notes, commits in sizes
            )
            for run in small:
                (before, _), (after, memory) = small[run], large[run]
                times = f"{before:.2f} s to {after:.2f} s, {after / before:.1f}-fold"
                print(f"Ten times the {label}, {run}: {times}, {memory:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()

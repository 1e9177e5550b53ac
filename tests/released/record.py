"""Record the files that a release writes: `python tests/released/record.py BIN CHECKOUT OUTPUT.toml`.

BIN holds the release's commands, and CHECKOUT its source. Run this once for each release, and never edit the result.
"""

import os
import sys
import tempfile
from pathlib import Path

import tomli_w

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import CODE, Sandbox, bullets

NOTES = f"""# Shop

It starts in `src/old.py`. See the [guide](docs/gone.md).

## Code style

{bullets(14, "- Style point {n} holds.")}
## Testing

{bullets(14, "- Test point {n} holds.")}
## Session log

### 2026-01-05: Cache

Added a cache, as the [README](README.md) says.

### 2026-01-06: Till

The till opened.
"""
START = {
    "CLAUDE.md": NOTES,
    "README.md": "Follow the [style](CLAUDE.md#code-style).\n",
    ".doc-check.toml": "[limits]\nlines = 30\n",
    "src/old.py": CODE,
}


def texts(sandbox):
    return {path: data.decode() for path, data in sorted(sandbox.snapshot().items())}


def first_example(page, language):
    return page.read_text(encoding="utf-8").split(f"```{language}\n")[1].split("```")[0]


def record(commands, checkout, folder):
    sandbox = Sandbox(folder / "project").commit(START)

    def run(command, *arguments):
        done = sandbox.run(os.path.join(commands, command), *arguments)
        assert done.returncode == 0, done.stdout + done.stderr

    stored = {
        "configuration": first_example(checkout / "docs/configuration.md", "toml"),
        "plug-in": first_example(checkout / "docs/extending.md", "python"),
        "before-split": texts(sandbox),
    }
    run("doc-check", "--write-baseline", "../baseline.json")
    run("split-claude-md", "--save-plan", "../plan.toml")
    run("split-claude-md", "--write")
    stored["baseline"] = (folder / "baseline.json").read_text(encoding="utf-8")
    stored["plan"] = (folder / "plan.toml").read_text(encoding="utf-8")
    stored["undo-record"] = sandbox.read(".git/doc-check/splits/1.json")
    stored["after-split"] = texts(sandbox)
    sandbox.commit().git("mv", "src/old.py", "src/new.py")
    run("doc-check", "sync", "--agent", "true")
    stored["sync-log"] = sandbox.read(".claude/doc-sync.jsonl")
    return stored


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        recorded = record(sys.argv[1], Path(sys.argv[2]), Path(temporary))
    Path(sys.argv[3]).write_text(tomli_w.dumps(recorded, multiline_strings=True), encoding="utf-8")

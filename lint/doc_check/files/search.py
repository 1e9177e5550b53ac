"""Search the work tree's text files."""

import re
from collections.abc import Collection, Iterator

from doc_check.core.git import fields
from doc_check.core.text import decode
from doc_check.files.tree import Repo

FEW_FILES = 40  # reading this many here is quicker than starting git
# Each setting of the user's that shapes grep's output is overruled, and `--text` overrules `.gitattributes`.
_GREP = "grep", "-z", "-l", "--text", "-E", "--no-color", "--full-name", "--no-recurse-submodules", "-f", "-"


def files_containing(repo: Repo, needles: Collection[str]) -> list[str]:
    """The project's text files that hold any of these fixed strings, the overlay included."""
    if not needles:
        return []
    escaped = [re.sub(r"[][.*+?(){}|^$\\]", r"\\\g<0>", needle) for needle in needles]
    found = []
    for path, text in candidates(repo, sorted(repo.files), "|".join(escaped)):
        if any(needle in text for needle in needles):
            found.append(path)
    return found


def candidates(repo: Repo, files: list[str], pattern: str) -> Iterator[tuple[str, str]]:
    """The path and text of each of the files that may match, for the caller to look at. `pattern` is for `grep -E`."""
    if repo.git and len(files) > FEW_FILES and "\n" not in pattern:
        pathspecs = []
        if not any(path.endswith(".md") for path in files):
            pathspecs.append(":(exclude)*.md")
        output = repo.git.run(*_GREP, "--", *pathspecs, stdin=pattern.encode(errors="replace"), ok=(0, 1))
        likely = {*fields(output), *repo.listing.unwatched, *repo.overlay}
        files = [path for path in files if path in likely]
    for path in files:
        data = repo.content(path)
        if data is not None and b"\0" not in data:
            yield path, decode(data)

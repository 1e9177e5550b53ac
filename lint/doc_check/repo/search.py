"""Search the work tree's text files."""

import re
from collections.abc import Collection

from doc_check.core import paths
from doc_check.git.command import fields
from doc_check.repo.tree import Repo


def files_containing(repo: Repo, needles: Collection[str]) -> list[str]:
    """The project's text files that hold any of these fixed strings, the overlay included."""
    escaped = (re.sub(r"[][.*+?(){}|^$\\]", r"\\\g<0>", needle) for needle in needles)
    return _matching(repo, "|".join(escaped), []) if needles else []


def code_matching(repo: Repo, pattern: str) -> list[str]:
    """The text files other than Markdown that match. `pattern` must mean the same to Python and to `grep -E`."""
    known: dict[str, list[str]] = repo.about_code.setdefault("searches", {})
    if pattern not in known:
        known[pattern] = [path for path in _matching(repo, pattern, [":(exclude)*.md"]) if not paths.is_markdown(path)]
    return known[pattern]


def _matching(repo: Repo, pattern: str, pathspecs: list[str]) -> list[str]:
    found: set[str] = set()
    if repo.git:
        options = "-z", "-l", "-I", "-E", "--untracked", "--no-recurse-submodules", "-f", "-", "--", *pathspecs
        output = repo.git.run("grep", *options, stdin=pattern.encode(errors="replace"), ok=(0, 1))
        found = set(fields(output)) - repo.overlay.keys()
    for path in repo.overlay if repo.git else repo.files:
        text = repo.text(path) or ""
        if "\0" not in text and re.search(pattern, text):
            found.add(path)
    return sorted(path for path in found & repo.files if repo.real(path) == path)

"""Search the work tree's text files."""

from collections.abc import Collection

from doc_check.repo.git import fields
from doc_check.repo.tree import Repo


def files_containing(repo: Repo, needles: Collection[str]) -> list[str]:
    """The project's text files that hold any of these fixed strings, the overlay included."""
    found: set[str] = set()
    if repo.git and needles:
        patterns = "\n".join(needles).encode()
        options = "-z", "-l", "-I", "-F", "--untracked", "--no-recurse-submodules", "-f", "-"
        found = set(fields(repo.git.run("grep", *options, stdin=patterns, ok=(0, 1)))) - repo.overlay.keys()
    for path in repo.overlay if repo.git else repo.files:
        text = repo.text(path) or ""
        if "\0" not in text and any(needle in text for needle in needles):
            found.add(path)
    return sorted(path for path in found & repo.files if repo.real(path) == path)

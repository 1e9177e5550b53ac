"""Project paths: relative to the root, with `/`, and "" for the root itself."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator

MARKDOWN_SUFFIXES = (".md", ".mdc", ".markdown")
FOLDER_PAGES = ("README.md", "index.md")  # where a reader lands who follows a link to a folder


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def bare_name(path: str) -> str:
    """The name up to its first dot: `app` for `src/app.test.ts`."""
    return name(path).partition(".")[0]


def extension(path: str) -> str:
    """In lower case, with no dot. A dot file such as `.env` has none."""
    stem, _, suffix = name(path).rpartition(".")
    return suffix.lower() if stem else ""


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def without_markdown_suffix(path: str) -> str:
    if is_markdown(path):
        return path.rpartition(".")[0]
    return path


def is_in_git_directory(path: str) -> bool:
    """In any letter case, since some file systems ignore it."""
    return ".git" in path.lower().split("/")


def join(folder: str, path: str) -> str | None:
    """`path` as seen from `folder`, or None when that leaves the project. A leading `/` means the root."""
    joined = f"{folder}/{path}"
    if path.startswith("/") or not folder:
        joined = path.lstrip("/")
    if "./" not in joined and "//" not in joined and not joined.endswith((".", "/")):
        return joined
    joined = posixpath.normpath(joined)
    if joined == ".." or joined.startswith("../"):
        return None
    if joined == ".":
        return ""
    return joined


def child(folder: str, path: str) -> str:
    return f"{folder}/{path}" if folder else path


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def seen_from(folder: str, path: str) -> str:
    """For a user who stands in `folder`. An absolute path, as the auto-memory's are, stays as it is."""
    if not folder or os.path.isabs(path):
        return path
    return relative(path, folder)


def lineage(folder: str) -> list[str]:
    """The folder, its parent, and so on up to the root."""
    folders = [folder]
    while folder:
        folder = folder.rpartition("/")[0]
        folders.append(folder)
    return folders


def lineages(folders: Iterable[str]) -> set[str]:
    """The folders, and all those above them."""
    found: set[str] = set()
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = parent(folder)
    return found


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def under(folder: str, sorted_files: list[str]) -> Iterator[str]:
    """Those at any depth in the folder, found without going through the others."""
    first, last = bisect_left(sorted_files, f"{folder}/"), bisect_left(sorted_files, f"{folder}0")  # `0` follows `/`
    for index in range(first, last):
        yield sorted_files[index]


def by_depth(path: str) -> tuple[int, str]:
    """The order that puts paths nearer to the root first."""
    return path.count("/"), path

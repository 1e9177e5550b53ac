"""What differs between a commit and the work tree. `git diff` is no use: it runs the filters that a project names."""

from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.core.git import Git, blob_ids
from doc_check.files.tree import Repo


class FileChange(NamedTuple):
    old: bytes | None  # None for a new file
    new: bytes | None  # None for a deleted one


class Difference(NamedTuple):
    commit: str  # empty before the first commit
    files: dict[str, FileChange]
    unknown: list[str]  # files that differ, but whose old content this clone lacks


def difference_since(repo: Repo, revision: str) -> Difference:
    """New files count, unless git ignores them. Symlinks, and edits to files over the size limit, do not."""
    git = repo.git
    if not git:
        cause = repo.location.git_fault or f"{repo.location.root} is not in a git repository"
        raise DocCheckError(f"cannot tell what changed: {cause}")
    commit = _resolve(git, revision)
    blobs = {}
    if commit:
        blobs = git.regular_files(commit)
    now: dict[str, bytes | None] = dict.fromkeys(blobs.keys() - repo.files)
    for path in repo.files - repo.listing.sparse:
        data = repo.content(path)
        if data is not None and blobs.get(path) not in blob_ids(data, like=commit):
            now[path] = data
    old_blobs = {path: blobs[path] for path in now if path in blobs}
    contents = git.contents(old_blobs.values())
    unknown = {path for path, blob in old_blobs.items() if blob not in contents}
    files = {}
    for path, new in sorted(now.items()):
        old = None
        if path in blobs:
            old = contents.get(blobs[path]) or b""
        # Git may store only a pointer, or other line endings than it checks out.
        if old is not None and new is not None:
            if path in unknown or old.startswith(b"version https://git-lfs."):
                continue
            if b"\r" not in old and 0 < new.count(b"\r\n") == new.count(b"\n"):
                old = old.replace(b"\n", b"\r\n")
        files[path] = FileChange(old, new)
    return Difference(commit, files, sorted(unknown))


def _resolve(git: Git, revision: str) -> str:
    if revision == "HEAD":
        return git.head or ""
    # On standard input, nothing can be read as an option.
    question = f"{revision}^{{commit}}\n".encode("utf-8", "surrogateescape")
    answer = git.run("cat-file", "--batch-check", stdin=question, ok=(0, 128)).split()
    if len(answer) != 3 or answer[1] != b"commit":
        message = f"`{revision}` does not name one commit"
        if git.shallow:
            message += "; this clone is shallow, so try `git fetch --unshallow`"
        raise DocCheckError(message)
    return answer[0].decode()

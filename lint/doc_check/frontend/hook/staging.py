"""What a commit would hold, worked out in memory: neither git's index nor any file is touched."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.boundary import complain
from doc_check.core.git import Git, blob_ids, fields, run_git
from doc_check.core.text import plural
from doc_check.project.project import Project

_SUBMODULE, _SYMLINK = "160000", "120000"
_MOST_NAMED = 5


class Content(NamedTuple):
    path: str  # where it lies before the command runs
    mode: str = ""
    blob: str = ""  # with none, it is what the disk holds at that path


Tree = dict[str, Content]


class Committed(NamedTuple):
    project: Project
    difference: str  # from the work tree, in words; empty when there is none
    notices: list[str]


class Staging:
    """The three trees that git's commands copy files between."""

    def __init__(self, project: Project, git: Git, index_file: str | None = None) -> None:
        self._project, self.repo, self._git = project, project.repo, git
        self._variables = {"GIT_DIR": git.directory, "GIT_WORK_TREE": git.root}
        if index_file:
            self._variables["GIT_INDEX_FILE"] = index_file
        self.disk: Tree = {path: Content(path) for path in self.repo.files}
        self.index: Tree = {}
        self.head: Tree = {}
        for (tag, mode, blob, stage), path in self._rows("ls-files", "-z", "-v", "--stage"):
            self.index[path] = Content(path, mode, blob) if stage == "0" else Content(path)
            if tag == "S" or tag.islower():  # git was told not to look at the file
                self.disk[path] = self.index[path]
        if git.head:
            for (mode, _, blob), path in self._rows("ls-tree", "-r", "-z", git.head):
                self.head[path] = Content(path, mode, blob)
        # Git never commits these, but the agent loads them all the same.
        self._ignored = set(git.ignored(sorted(self.disk.keys() - self.index.keys())))
        # A file that `git add -N` has announced stands in the index as an empty one. Only a diff tells them apart.
        empty_tree = git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        staged = self._ask("diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", empty_tree)
        self.announced = self.index.keys() - set(staged)
        copy({}, self.index, self.announced)
        copy({}, self.disk, self._ignored)

    def snapshot(self, tree: Tree) -> Committed:
        """The project as a commit of `tree` holds it."""
        changes = self._overlay(tree)
        project = self._project.with_changes(changes) if changes else self._project
        notices = []
        for source, target, is_import in _ignored_targets(project, tree):
            if not project.repo.ignored(target):  # only this machine ignores it, so to a clone it is simply missing
                changes[target] = None
            elif is_import and not self._was_imported(source, target):
                notices.append(f"{source} loads {target}, which git ignores, so no clone will have that text")
        if changes.keys() - project.repo.overlay.keys():
            project = self._project.with_changes(changes)
        return Committed(project, _in_words(changes), notices)

    def _overlay(self, tree: Tree) -> dict[str, bytes | None]:
        """The changes that turn the work tree into `tree`."""
        repo = self.repo
        changes: dict[str, bytes | None] = dict.fromkeys(repo.files - tree.keys() - self._ignored)
        differing = {content.path: content.blob for content in tree.values() if self._differs(content)}
        for path in repo.filtered(repo.files.intersection(differing)):
            del differing[path]  # its blob is encrypted or a pointer, so the disk has the only readable text
        blobs = self._git.small_blobs(differing.values())
        for path, content in tree.items():
            if content.blob and content.path in differing:
                changes[path] = blobs.get(content.blob, b"")
                if content.mode == _SYMLINK:  # an overlay holds no symlinks, so a copy of the target stands in
                    target = paths.join(paths.parent(path), os.fsdecode(blobs.get(content.blob, b"")))
                    changes[path] = repo.content(target or "") or b""
            elif content.path != path:
                changes[path] = repo.content(repo.real(content.path) or "") or b""
        return changes

    def _differs(self, content: Content) -> bool:
        """From the disk. Compared here and not by `git diff`, which would run the filters that a repository names."""
        if not content.blob or content.path in self.repo.listing.sparse:
            return False
        data = self.repo.content(content.path)
        if data is None:
            file = self.repo.location.absolute(content.path)
            if not os.path.islink(file):
                return content.path not in self.repo.files
            data = os.fsencode(os.readlink(file).replace(os.sep, "/"))
        return content.blob not in blob_ids(data, like=content.blob)

    def _was_imported(self, source: str, target: str) -> bool:
        """By the last commit. A personal file is imported so on purpose, and once is enough to say it."""
        return os.fsencode(paths.name(target)) in b"".join(self._git.blobs([f"HEAD:{source}"]).values())

    def _rows(self, *arguments: str) -> Iterator[tuple[list[str], str]]:
        for entry in self._ask(*arguments):
            about, _, path = entry.partition("\t")
            if _SUBMODULE not in about.split():
                yield about.split(), path

    def _ask(self, *arguments: str) -> list[str]:
        return fields(run_git(self._git.root, *arguments, variables=self._variables))


def copy(source: Tree, target: Tree, files: Collection[str]) -> None:
    """A file that the source lacks leaves the target."""
    for path in files:
        if path in source:
            target[path] = source[path]
        else:
            target.pop(path, None)


def _ignored_targets(project: Project, tree: Tree) -> Iterator[tuple[str, str, bool]]:
    """Each committed document, with a file that it imports or links to, which is there although it is not committed."""
    repo, found = project.repo, set()
    for agent in project.agents:
        for file in agent.everything.files:
            source = repo.real(file.imported_by) if file.imported_by else file.path  # which may be a symlink
            found.add((source or "", file.document.path, True))
    for document in project.documents(project.corpus):
        for reference in project.references.of(document):
            if reference.kind == "link":
                found.add((document.path, project.resolver.target(reference) or "", False))
    for source, target, is_import in sorted(found):
        if source in tree and target not in tree and repo.is_file(target) and not repo.is_foreign(target):
            yield source, target, is_import


def _in_words(files: Collection[str]) -> str:
    """Documents come first, as they are the likeliest to have been forgotten."""
    if not files:
        return ""
    ordered = sorted(files, key=lambda path: (not path.endswith(".md"), path))
    names = ", ".join(ordered[:_MOST_NAMED])
    if len(ordered) > _MOST_NAMED:
        names += f" and {len(ordered) - _MOST_NAMED} more"
    return f"this judges the commit, which differs from the work tree in {plural(len(files), 'file')}: {names}"


def as_committed(project: Project, named: Collection[str] = ()) -> Project:
    """The project without the files that git does not track, and with the staged text of the others.

    Git names its index to a hook, and that one holds what `-a` or a pathspec adds. With none named, pre-commit was
    started by hand, and has put on the disk the text that it wants checked.
    """
    git = project.repo.git
    if not git:
        return project
    index_file = os.path.join(git.root, os.environ.get("GIT_INDEX_FILE", ""))
    is_committing = os.path.realpath(os.path.dirname(index_file)) == os.path.realpath(git.directory)
    if not is_committing and "PRE_COMMIT" not in os.environ:
        return project
    staging = Staging(project, git, index_file if is_committing else None)
    tree = staging.index
    for path in project.repo.files:
        if (path in named and path not in tree) or (path in tree and not is_committing):
            tree[path] = Content(path)
    snapshot = staging.snapshot(tree)
    for message in filter(None, [snapshot.difference, *snapshot.notices]):
        complain("doc-check", message)
    return snapshot.project

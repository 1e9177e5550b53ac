"""What a commit would hold, worked out in memory: neither git's index nor any file is touched."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.git import Git, blob_ids, fields, run_git
from doc_check.core.terminal import complain
from doc_check.core.text import plural
from doc_check.project.project import Project

_SUBMODULE, _SYMLINK = "160000", "120000"
_MOST_NAMED = 5


class Content(NamedTuple):
    path: str  # where it lies before the command runs
    blob: str = ""  # with none, it is what the disk holds at that path


Tree = dict[str, Content]


def as_committed(project: Project, named: Collection[str] = ()) -> Project:
    """For a check that git or pre-commit runs: no file that git does not track, and the staged text of the others.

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
    committed, difference = staging.snapshot(tree)
    if difference:
        complain("doc-check", difference)
    return committed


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
        for (tag, _, blob, stage), path in self._rows("ls-files", "-z", "-v", "--stage"):
            self.index[path] = Content(path, blob if stage == "0" else "")
            if tag == "S" or tag.islower():  # git was told not to look at the file
                self.disk[path] = self.index[path]
        if git.head:
            for (_, _, blob), path in self._rows("ls-tree", "-r", "-z", git.head):
                self.head[path] = Content(path, blob)
        # Git never commits these, but the agent loads them all the same.
        self._ignored = set(git.ignored(sorted(self.disk.keys() - self.index.keys())))
        copy({}, self.disk, self._ignored)
        # A file that `git add -N` has announced stands in the index as an empty one. Only a diff tells them apart.
        empty_tree = git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        staged = self._ask("diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", empty_tree)
        self._announced = self.index.keys() - set(staged)
        copy({}, self.index, self._announced)

    @property
    def tracked(self) -> set[str]:
        return self.index.keys() | self._announced

    def snapshot(self, tree: Tree) -> tuple[Project, str]:
        """The project as a commit of `tree` holds it, and in words how that differs from the work tree, if it does."""
        changes = self._overlay(tree)
        project = self._project.with_changes(changes) if changes else self._project
        if missing := _missing_from_a_clone(project, tree):
            changes |= dict.fromkeys(missing)
            project = self._project.with_changes(changes)
        if not changes:
            return project, ""
        # Documents come first, as they are the likeliest to have been forgotten.
        names = sorted(changes, key=lambda path: (not paths.is_markdown(path), path))
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED:] = ["..."]
        count = plural(len(changes), "file")
        return project, f"this judges the commit, which differs from the work tree in {count}: {', '.join(names)}"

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
            elif content.path != path:
                changes[path] = repo.content(repo.real(content.path) or "") or b""
        return changes

    def _differs(self, content: Content) -> bool:
        """From the disk. Compared here and not by `git diff`, which would run the filters that a repository names."""
        if not content.blob or content.path in self.repo.listing.sparse:
            return False
        data = self.repo.content(content.path)
        if data is None:
            return content.path not in self.repo.files or self.repo.real(content.path) != content.path
        return content.blob not in blob_ids(data, like=content.blob)

    def _rows(self, *arguments: str) -> Iterator[tuple[list[str], str]]:
        """A symlink gets no blob, and so is read from the disk: an overlay cannot hold one."""
        for entry in self._ask(*arguments):
            about, _, path = entry.partition("\t")
            columns = about.split()
            if _SYMLINK in columns:
                columns[2] = ""
            if _SUBMODULE not in columns:
                yield columns, path

    def _ask(self, *arguments: str) -> list[str]:
        return fields(run_git(self._git.root, *arguments, variables=self._variables))


def copy(source: Tree, target: Tree, files: Collection[str]) -> None:
    """A file that the source lacks leaves the target."""
    for path in files:
        if path in source:
            target[path] = source[path]
        else:
            target.pop(path, None)


def _missing_from_a_clone(project: Project, tree: Tree) -> list[str]:
    """The files that a committed document imports or links to, and that only this machine's ignore files cover."""
    repo, targets = project.repo, set()
    for agent in project.agents:
        for file in agent.everything.files:
            source = repo.real(file.imported_by) if file.imported_by else file.path  # which may be a symlink
            if source in tree:
                targets.add(file.document.path)
    for document in project.documents(project.corpus):
        for reference in project.references.of(document):
            if reference.kind == "link" and document.path in tree:
                targets.add(project.resolver.target(reference) or "")
    left_out = filter(repo.is_file, targets.difference(tree))
    return [path for path in left_out if not repo.is_foreign(path) and not repo.ignored(path)]

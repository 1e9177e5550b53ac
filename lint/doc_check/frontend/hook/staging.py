"""What a commit would hold, worked out in memory: neither git's index nor any file is touched.

Git cannot do this for us on a scratch index: `mv` and `rm` write to the work tree, and `add` runs filters.
"""

import os
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from getopt import GetoptError, gnu_getopt
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.git import Git, blob_ids, fields, run_git
from doc_check.core.terminal import complain
from doc_check.core.text import plural
from doc_check.frontend.hook.commits import Action, entered, work_tree_of
from doc_check.project.project import Project

_SUBMODULE, _SYMLINK = "160000", "120000"
_MOST_NAMED = 5
_COMMIT_OPTIONS = (
    "all include only amend message= file= author= date= fixup= squash= trailer= reset-author signoff no-edit "
    "no-verify no-gpg-sign allow-empty quiet verbose"
)
# The commands that are followed, with their short and long options. Any other leaves the commit in doubt.
_FOLLOWED = {
    "git commit": ("aiom:F:C:snSqv", _COMMIT_OPTIONS),
    "git add": ("Aufv", "all update force verbose"),
    "git rm": ("rfq", "cached force quiet"),
    "git mv": ("fv", "force verbose"),
    "git reset": ("q", "soft quiet"),
    "git restore": ("", "staged"),
    "git checkout": ("qb:", ""),
    "git switch": ("qc:", ""),
}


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
    if not is_committing:
        index_file = ""
    staging = Staging(project, git, index_file)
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

    def __init__(self, project: Project, git: Git, index_file: str = "") -> None:
        self._project, self.repo, self._git = project, project.repo, git
        self._variables = {"GIT_DIR": git.directory, "GIT_WORK_TREE": git.root}
        if index_file:
            self._variables["GIT_INDEX_FILE"] = index_file
        self.disk: Tree = {path: Content(path) for path in self.repo.files}
        self.index: Tree = {}
        self.head: Tree = {}
        for (tag, _, blob, stage), path in self._rows("ls-files", "-z", "-v", "--stage"):
            if stage != "0":  # a conflict, which the disk's text will resolve
                blob = ""
            self.index[path] = Content(path, blob)
            if tag == "S" or tag.islower():  # git was told not to look at the file
                self.disk[path] = self.index[path]
        if git.head:
            for (_, _, blob), path in self._rows("ls-tree", "-r", "-z", git.head):
                self.head[path] = Content(path, blob)
        # Git never commits these, but the agent loads them all the same.
        self._ignored = set(git.ignored(sorted(self.disk.keys() - self.index.keys())))
        _copy({}, self.disk, self._ignored)
        # A file that `git add -N` has announced stands in the index as an empty one. Only a diff tells them apart.
        empty_tree = git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
        staged = self._ask("diff-index", "--cached", "-z", "--name-only", "--ita-invisible-in-index", empty_tree)
        self._announced = self.index.keys() - set(staged)
        _copy({}, self.index, self._announced)

    @property
    def tracked(self) -> set[str]:
        return self.index.keys() | self._announced

    def snapshot(self, tree: Tree) -> tuple[Project, str]:
        """The project as a commit of `tree` holds it, and in words how that differs from the work tree, if it does."""
        changes = self._overlay(tree)
        project = self._project
        if changes:
            project = self._project.with_changes(changes)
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
        differing = {}
        for content in tree.values():
            if self._differs(content):
                differing[content.path] = content.blob
        for path in repo.filtered(repo.files.intersection(differing)):
            del differing[path]  # its blob is encrypted or a pointer, so the disk has the only readable text
        blobs = self._git.contents(differing.values())
        for path, content in tree.items():
            if content.blob and content.path in differing:
                changes[path] = blobs.get(content.blob) or b""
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


class Rehearsal:
    """Plays a command's actions on the three trees, so that `head` becomes what its commit will hold."""

    def __init__(self, staging: Staging, actions: list[Action]) -> None:
        self.doubt = ""  # why the commit may hold something else
        self.unseen = ""  # a program that runs first, and that most likely changes nothing
        self._location, self._trees = staging.repo.location, staging
        self._editor = ""  # one that changes files, which matters only if files are staged afterwards
        self._new_folders: set[str | None] = set()
        for verb, arguments, folder in actions:
            # A folder that cannot be found is taken to be this project.
            if not os.path.isdir(folder):
                folder = self._location.root
            self._folder = os.path.realpath(folder)
            if not verb.startswith("git "):
                self._play_program(verb, arguments)
            elif work_tree_of(self._folder) in (self._location.root, None) and not self._played_git(verb, arguments):
                self.doubt = f"what `{verb}` takes or changes is known only once it runs"
                if verb == "git commit":
                    staging.head = dict(staging.index)

    def _play_program(self, verb: str, arguments: list[str]) -> None:
        operands = [word for word in arguments if not word.startswith("-")]
        disk = self._trees.disk
        if verb == "mv":
            self._move(operands, disk)
        elif verb == "rm" and operands:
            _copy({}, disk, self._matching(operands, disk))
        elif verb == "mkdir":
            self._new_folders.update(map(self._path, operands))
        elif verb == "edit":
            self._editor = " ".join(operands[:1])
        elif verb == "run":
            self.unseen = " ".join(operands[:1])
        elif operands and (path := self._path(operands[0])) and not paths.is_in_git_directory(path):
            self._editor = f"> {operands[0]}"

    def _played_git(self, verb: str, arguments: list[str]) -> bool:
        try:
            short_options, long_options = _FOLLOWED[verb]
            pairs, operands = gnu_getopt(arguments, short_options, long_options.split())
        except (KeyError, GetoptError):
            return False
        trees, options = self._trees, set(dict(pairs))
        if verb == "git commit":
            self._commit(options, operands)
        elif verb == "git add" and arguments:  # with none, a program such as xargs gives them
            self._add(options, operands)
        elif verb == "git mv":
            self._move(operands, trees.disk, trees.index)
        elif verb == "git rm" and operands:
            files = self._matching(operands, trees.index)
            _copy({}, trees.index, files)
            if "--cached" not in options:
                _copy({}, trees.disk, files)
        elif (verb == "git reset" and "--soft" not in options) or "--staged" in options:
            named = [word for word in operands if word != "HEAD"]
            _copy(trees.head, trees.index, self._matching(named, trees.head | trees.index))
        else:  # these two leave all files as they are: a soft reset, and a new branch from here
            return "--soft" in options or (bool(options & {"-b", "-c"}) and not operands)
        return True

    def _commit(self, options: set[str], operands: list[str]) -> None:
        trees, files = self._trees, set()
        if operands:
            files = self._stage(operands, trees.tracked | trees.head.keys())
        elif options & {"-a", "--all"}:
            self._stage([], trees.tracked)
        if (operands or options & {"-o", "--only"}) and not options & {"-i", "--include"}:
            _copy(trees.index, trees.head, files)
        else:
            trees.head = dict(trees.index)

    def _add(self, options: set[str], operands: list[str]) -> None:
        trees = self._trees
        if options & {"-f", "--force"}:
            for word in operands:
                if place := self._path(word):
                    for path in trees.repo.walk(place):
                        trees.disk.setdefault(path, Content(path))
        if options & {"-u", "--update"}:
            self._stage(operands, trees.tracked)
        else:
            self._stage(operands, trees.index | trees.disk)

    def _stage(self, pathspecs: list[str], known: Collection[str]) -> set[str]:
        files = self._matching(pathspecs, known)
        _copy(self._trees.disk, self._trees.index, files)
        if self._editor:
            self.doubt = f"`{self._editor}` changes files first"
        return files

    def _move(self, operands: list[str], *trees: Tree) -> None:
        if len(operands) < 2 or "$" in "".join(operands):
            self.doubt = "what `mv` moves is known only once it runs"
            return
        *sources, target = map(self._path, operands)
        is_folder = target in self._new_folders or os.path.isdir(entered(self._folder, operands[-1]))
        for word, source in zip(operands, sources, strict=False):
            if source is None:
                self._editor = "mv"
                continue
            new = target
            if is_folder and target is not None:
                new = paths.child(target, paths.name(source))
            for tree in trees:
                for path in self._matching([word], tree):
                    content = tree.pop(path)
                    if new is not None:
                        tree[new + path.removeprefix(source)] = content

    def _matching(self, pathspecs: list[str], files: Collection[str]) -> set[str]:
        """With no pathspec, all of them."""
        found = set()
        for pathspec in pathspecs or [self._location.root]:
            place = self._path(pathspec)
            if place is not None and place in files:
                found.add(place)
            elif place is not None:  # as in git, a `*` matches slashes too
                matched = []
                for file in files:
                    if paths.is_within(file, place) or fnmatchcase(file, place):
                        matched.append(file)
                found.update(matched)
                # It may be a typo, git's magic, a commit's name, a new file, or the value of an unknown option.
                if not matched and not os.path.lexists(entered(self._folder, pathspec)):
                    self.doubt = f"`{pathspec}` matches no file"
        return found

    def _path(self, word: str) -> str | None:
        """None outside the project."""
        absolute = entered(self._folder, word)
        if os.path.realpath(absolute) == self._location.root:
            return ""
        folder, name = os.path.split(absolute)
        return self._location.inside(os.path.join(os.path.realpath(folder), name))


def _copy(source: Tree, target: Tree, files: Collection[str]) -> None:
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
            source: str | None = file.path  # which may be a symlink
            if file.imported_by:
                source = repo.real(file.imported_by)
            if source in tree:
                targets.add(file.document.path)
    for document in project.documents(project.corpus):
        for reference in project.references.of(document):
            if reference.kind == "link" and document.path in tree:
                targets.add(project.resolver.target(reference) or "")
    missing = []
    for path in targets.difference(tree):
        if repo.is_file(path) and not repo.is_foreign(path) and not repo.ignored(path):
            missing.append(path)
    return missing

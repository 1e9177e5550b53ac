"""Play a command's actions on the three trees, so that `head` becomes what its commit will hold.

Git cannot do this for us on a scratch index: `mv` and `rm` write to the work tree, and `add` runs filters.
"""

import os
from collections.abc import Collection
from fnmatch import fnmatchcase
from getopt import GetoptError, gnu_getopt

from doc_check.core import paths
from doc_check.files.location import Location
from doc_check.frontend.hook.commits import Action, entered, work_tree_of
from doc_check.frontend.hook.staging import Content, Staging, Tree, copy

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


class Rehearsal:
    def __init__(self, location: Location, staging: Staging, actions: list[Action]) -> None:
        self.doubt = ""  # why the commit may hold something else
        self.unseen = ""  # a program that runs first, and that most likely changes nothing
        self._location, self._trees = location, staging
        self._editor = ""  # one that changes files, which matters only if files are staged afterwards
        self._new_folders: set[str | None] = set()
        for verb, arguments, folder in actions:
            # A folder that cannot be found is taken to be this project.
            self._folder = os.path.realpath(folder) if os.path.isdir(folder) else location.root
            if not verb.startswith("git "):
                self._play_program(verb, [word for word in arguments if not word.startswith("-")])
            elif work_tree_of(self._folder) in (location.root, None) and not self._played_git(verb, arguments):
                self.doubt = f"what `{verb}` takes or changes is known only once it runs"
                if verb == "git commit":
                    staging.head = dict(staging.index)

    def _play_program(self, verb: str, operands: list[str]) -> None:
        disk = self._trees.disk
        if verb == "mv":
            self._move(operands, disk)
        elif verb == "rm":
            copy({}, disk, self._matching(operands, disk))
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
            pairs, operands = gnu_getopt(arguments, _FOLLOWED[verb][0], _FOLLOWED[verb][1].split())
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
            copy({}, trees.index, files)
            if "--cached" not in options:
                copy({}, trees.disk, files)
        elif (verb == "git reset" and "--soft" not in options) or "--staged" in options:
            named = [word for word in operands if word != "HEAD"] or [self._location.root]
            copy(trees.head, trees.index, self._matching(named, trees.head | trees.index))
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
            copy(trees.index, trees.head, files)
        else:
            trees.head = dict(trees.index)

    def _add(self, options: set[str], operands: list[str]) -> None:
        trees = self._trees
        if options & {"-f", "--force"}:
            for place in filter(None, map(self._path, operands)):
                trees.disk = {path: Content(path) for path in trees.repo.walk(place)} | trees.disk
        self._stage(operands, trees.tracked if options & {"-u", "--update"} else trees.index | trees.disk)

    def _stage(self, pathspecs: list[str], known: Collection[str]) -> set[str]:
        files = self._matching(pathspecs or [self._location.root], known)
        copy(self._trees.disk, self._trees.index, files)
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
            new = paths.child(target, paths.name(source)) if is_folder and target is not None else target
            for tree in trees:
                for path in self._matching([word], tree):
                    content = tree.pop(path)
                    if new is not None:
                        tree[new + path.removeprefix(source)] = content

    def _matching(self, pathspecs: list[str], files: Collection[str]) -> set[str]:
        found = set()
        for pathspec in pathspecs:
            place = self._path(pathspec)
            if place in files:
                found.add(place)
            elif place is not None:  # as in git, a `*` matches slashes too
                matched = [file for file in files if paths.is_within(file, place) or fnmatchcase(file, place)]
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

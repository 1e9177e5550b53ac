"""Find the commits in a shell command, and what it does before each. Nothing is run.

What only the running shell can know, such as `$(cat list)`, stays in its word as written, and so names no file.
"""

import glob
import os
import re
from collections import ChainMap
from itertools import takewhile, zip_longest
from string import Template
from typing import NamedTuple

from doc_check.core import paths

_SUBSTITUTION = r"\$\([^()]*\)|`[^`]*`"
_QUOTED = r"""'(?P<single>[^']*)'|"(?P<double>(?:\\.|\$\([^()"]*"[^()]*\)|[^"\\])*+)"|\\(?P<escaped>.)"""
# A word is an atomic group: with `++` around groups that capture, `re` can raise SystemError.
_TOKEN = re.compile(
    rf"\\\n|#[^\n]*|(?P<redirect>[\d&]?[<>]+[&|]?[ \t]*)?(?P<word>(?>(?:{_QUOTED}|{_SUBSTITUTION}|[^\s;&|()<>])+))"
    r"|(?P<end>[;&|()\n]|\Z)",
    re.S,
)
# A here-document: its tag, the rest of its first line, and its end. With no end, it is just a `<<` in some text.
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*["'\\]?([\w.-]+)["']?([^\n]*).*?(?:(\n[ \t]*\1\r?$)|\Z)""", re.S | re.M)
_QUOTES_A_COMMIT = re.compile(r"\bgit\W+(?:[cC]\W+\S+\W+)?commit\b")

_KEYWORDS = "{ } ! if then elif else fi while until do done command builtin export"
_CHANGE_NO_FILE = "[ $? true test set sleep echo write-output printf ls cat head tail wc grep rg sed date gh doc-check"
_EDITORS = "cp tee touch ln patch split-claude-md set-content add-content out-file move-item remove-item rename-item"
_SHELLS, _WINDOWS_SHELLS = ("sh", "bash", "zsh", "dash"), ("pwsh", "powershell", "cmd")
_GIT_STAGES_NOTHING = "status diff log show branch tag fetch push remote config rev-parse ls-files grep worktree help"
_GIT_COMMITS_BY_ITSELF = ("merge", "revert", "cherry-pick", "am")


class Action(NamedTuple):
    """`verb` is `git add` or the like; `mv`, `rm`, `mkdir`; `>`; `edit`, which changes files; or `run`, which may."""

    verb: str
    arguments: list[str]
    folder: str


class Commit(NamedTuple):
    folder: str
    actions: list[Action]  # in order, the commit itself last; none when it is only suspected
    doubt: str = ""  # why the command cannot be followed


def commits_in(script: str, start: str, *, is_powershell: bool = False) -> list[Commit]:
    shell = _Shell(script, start)
    shell.read(script.replace("\0", ""), start, is_powershell)  # a shell drops NUL too
    return shell.commits


class _Shell:
    def __init__(self, script: str, start: str) -> None:
        self.commits: list[Commit] = []
        self._script, self._start = script, start
        self._actions: list[Action] = []
        self._variables = ChainMap({"OLDPWD": "$OLDPWD"}, dict(os.environ))  # a subshell adds a map
        self._pushed: list[str] = []

    def read(self, script: str, folder: str, is_powershell: bool = False) -> None:
        """In a subshell."""
        if is_powershell:  # it escapes with a backtick, so a backslash is part of a path
            script = re.sub(r"""@(["'])\r?\n.*?\n\1@""", "''", script, flags=re.S)
            script = re.sub(r"`\r?\n|`.", " ", script).replace("\\", "/").replace("$env:", "$")
            script = re.sub(r"[{}]", ";", script)
        script = _HEREDOC.sub(_without_heredoc, script)
        outer, words = self._variables, []
        self._variables = outer.new_child({"PWD": folder})
        for token in _TOKEN.finditer(script):
            if token["redirect"] and ">" in token["redirect"] and ">&" not in token["redirect"]:
                self._actions.append(Action(">", self._expanded(token["word"]), self._variables["PWD"]))
            elif token["word"] and not token["redirect"]:
                words += self._expanded(token["word"])
            elif token["end"] is not None:
                self._run(words)
                words = []
                if token["end"] == "(":
                    self._variables = self._variables.new_child()
                elif token["end"] == ")" and len(self._variables.maps) > len(outer.maps) + 1:
                    self._variables = self._variables.parents
        self._variables = outer

    def _expanded(self, word: str) -> list[str]:
        """The word with no quotes, or the files that it stands for."""
        folder = self._variables["PWD"]
        text = re.sub(_QUOTED, lambda found: found[found.lastgroup or 0], word, flags=re.S)
        if word.startswith("'"):
            return [text]
        for inner in re.findall(rf"\\.|{_SUBSTITUTION}", word):
            if inner == "$(git rev-parse --show-toplevel)":
                text = text.replace(inner, work_tree_of(folder) or inner)
            elif not inner.startswith("\\"):
                self.read(inner.strip("$`"), folder)
        if text == word and re.search(r"[*?[]", word) and (files := glob.glob(word, root_dir=folder)):
            return sorted(files)
        return [os.path.expanduser(Template(text).safe_substitute(self._variables))]

    def _run(self, words: list[str]) -> None:
        while words and (words[0] in _KEYWORDS.split() or re.match(r"\w+=", words[0])):
            name, _, value = words.pop(0).partition("=")
            self._variables[name] = value
        if not words:
            return
        program, folder = _program(words[0]), self._variables["PWD"]
        edits_in_place = program in ("sed", "perl") and re.search(r" (-\w*i|--in-place)", " ".join(words))
        if program in ("cd", "sl", "set-location", "pushd", "push-location", "popd", "pop-location"):
            self._change_folder(program, words[1:], folder)
        elif program in ("mv", "rm", "mkdir"):
            self._actions.append(Action(program, words[1:], folder))
        elif program not in (*_CHANGE_NO_FILE.split(), *_EDITORS.split()):
            self._start_program(words, folder)
        if program in _EDITORS.split() or edits_in_place or {"--fix", "--write", "-delete"} & set(words):
            self._actions.append(Action("edit", words, folder))

    def _change_folder(self, program: str, arguments: list[str], folder: str) -> None:
        place = os.path.expanduser("~")
        for word in arguments:
            if not re.match(r"-.|/d\Z", word):  # an option
                place = word
                break
        if place == "-":
            place = self._variables["OLDPWD"]
        if program.startswith("push"):
            self._pushed.append(folder)
        elif program.startswith("pop") and self._pushed:
            place = self._pushed.pop()
        elif program.startswith("pop"):
            place = "$DIRSTACK"
        self._variables.update(OLDPWD=folder, PWD=entered(folder, place))

    def _start_program(self, words: list[str], folder: str) -> None:
        """Any program may be one that runs the rest of its arguments, as `uv run` and `env` do."""
        is_elsewhere = _program(words[0]) in ("ssh", "docker", "podman", "kubectl")
        for index, word in enumerate(words):
            program = _program(word)
            if program == "git" and not is_elsewhere:
                self._git(words[index + 1 :], _folder_after(words[:index], folder))
                return
            if program in _SHELLS + _WINDOWS_SHELLS and not is_elsewhere:
                script = re.search(r"(?is) (?:-[a-z]*c|-command|//?c) (.*)", " ".join(words[index:]))
                if script:
                    self.read(script[1], _folder_after(words[:index], folder), program in _WINDOWS_SHELLS)
                    return
        names = takewhile(lambda word: not word.startswith("-"), words)  # as in `make commit`, or `./commit.sh`
        text = " ".join(words)
        if _program(words[-1]) in _SHELLS:  # a bare shell reads its input
            text = self._script
        if any(paths.bare_name(name) == "commit" for name in names) or _QUOTES_A_COMMIT.search(text):
            self.commits.append(Commit(self._start, [], f"`{words[0]}` may commit"))
        self._actions.append(Action("run", words, folder))

    def _git(self, words: list[str], folder: str) -> None:
        index = 0
        while index < len(words) and words[index].startswith("-"):
            if words[index] in ("-C", "-c", "--git-dir", "--work-tree"):  # a value follows
                index += 1
            index += 1
        folder = _folder_after(words[:index], folder)
        # Git cannot commit outside a repository, so a `cd` to such a place may well not happen.
        known = self._start
        if os.path.isdir(folder) and work_tree_of(folder):
            known = folder
        verb, *arguments = words[index:] or ["help"]
        if verb not in (*_GIT_STAGES_NOTHING.split(), "add", "commit"):
            verb, *arguments = _without_alias(verb, known) + arguments
        if verb in _GIT_STAGES_NOTHING.split() or arguments[:1] in (["--dry-run"], ["--help"], ["-h"]):
            return
        if verb in _GIT_COMMITS_BY_ITSELF and "--continue" in arguments:
            verb, arguments = "commit", []
        self._actions.append(Action(f"git {verb}", arguments, folder))
        if verb == "commit":
            self._commit(folder, known)
        elif verb in _GIT_COMMITS_BY_ITSELF and not {"--abort", "--no-commit", "--ff-only"} & set(arguments):
            self.commits.append(Commit(known, [], f"`git {verb}` works that out as it runs"))
        elif verb.startswith("!") and "commit" in " ".join([verb, *arguments]):
            self.commits.append(Commit(known, [], f"the alias `{words[index]}` runs a script"))

    def _commit(self, folder: str, known: str) -> None:
        doubt = ""
        if folder != known:
            if any(action.verb == "git init" for action in self._actions):
                return  # a new repository holds no documents yet
            doubt = "the repository that it enters cannot be found beforehand"
        if found := re.search(r"GIT_(DIR|WORK_TREE|INDEX_FILE)(?= *=)|--git-dir|--work-tree", self._script):
            doubt = f"it sets {found[0]}"
        self.commits.append(Commit(known, list(self._actions), doubt))


def _without_alias(verb: str, folder: str) -> list[str]:
    from doc_check.core.git import GitError, run_git

    try:
        alias = run_git(folder, "config", "--get", f"alias.{verb}")
    except GitError:  # there is no such alias, or git cannot start, as in a folder that was deleted
        return [verb]
    return os.fsdecode(alias).split() or [verb]


def _without_heredoc(found: re.Match[str]) -> str:
    _, rest_of_line, end = found.groups()
    if end:
        return rest_of_line
    return found[0]


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def _folder_after(options: list[str], folder: str) -> str:
    """As git's own options, or those of a runner, change it."""
    for word, following in zip_longest(options, options[1:], fillvalue=""):
        name, _, value = word.partition("=")
        if name in ("-C", "--directory", "--chdir", "--cwd", "--work-tree"):
            folder = entered(folder, value or following)
    return folder


def entered(folder: str, place: str) -> str:
    # Git Bash, Cygwin and WSL spell `C:/proj` as `/c/proj`, `/cygdrive/c/proj` and `/mnt/c/proj`.
    drive = re.match(r"(?:/cygdrive|/mnt)?/([A-Za-z])(?:/|\Z)", place)
    if drive and os.name == "nt":
        place = f"{drive[1].upper()}:/{place[drive.end() :]}"
    return os.path.normpath(os.path.join(folder, place))


def work_tree_of(folder: str) -> str | None:
    """The nearest folder with a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return folder

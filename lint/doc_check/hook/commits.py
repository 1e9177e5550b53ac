"""Find `git commit` in a shell command. Nothing is run."""

import os
import re
from collections.abc import Iterator
from itertools import dropwhile

from doc_check.refs.extract.shell import simple_commands

# Keywords, wrappers with their options, and assignments: all that can stand before the program's name.
_LEAD_IN = re.compile(
    r"(?:[{!]|if|then|elif|else|while|until|do|time|env|command|exec|nohup|nice|sudo|timeout|xargs|\d+[smh]?)\Z|-|\w+="
)
_SHELLS = ("sh", "bash", "zsh")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_COMMITS_NOTHING = {"--dry-run", "--help", "-h"}


def commit_folders(script: str, folder: str) -> Iterator[str]:
    """The folder of each commit in a script that starts in `folder`."""
    for pieces in simple_commands(script.replace("\0", "")):  # a shell drops NUL too
        program, *arguments = list(dropwhile(_LEAD_IN.match, (piece.text for piece in pieces))) or [""]
        program = os.path.basename(program).removesuffix(".exe")
        if program in ("cd", "pushd") and arguments:
            folder = _entered(folder, arguments[-1])
        elif program == "git":
            yield from _commit_folder(arguments, folder)
        elif program in _SHELLS and len(arguments) > 1 and re.fullmatch(r"-\w*c", arguments[0]):
            yield from commit_folders(arguments[1], folder)


def _commit_folder(arguments: list[str], folder: str) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            value = next(words, "")
            folder = _entered(folder, value) if word in ("-C", "--work-tree") else folder
        elif not word.startswith("-"):
            if word == "commit" and _COMMITS_NOTHING.isdisjoint(words):
                yield folder
            return


def _entered(folder: str, argument: str) -> str:
    """What only the shell can work out, such as `$(git rev-parse --show-toplevel)`, is taken to be this project."""
    argument = os.path.expandvars(os.path.expanduser(argument.replace("\\ ", " ")))
    return folder if re.search(r"[$`*]|\A-\Z", argument) else os.path.normpath(os.path.join(folder, argument))

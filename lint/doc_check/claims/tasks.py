"""Package scripts, make targets, just recipes and the tasks of other runners. Nothing is run."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from doc_check.claims.code.files import Place, is_own
from doc_check.claims.mentions import is_for_any_project, is_in_running_text, mentions
from doc_check.claims.model import Claim, Fault, Kind, when
from doc_check.claims.snapshot import Snapshot
from doc_check.core import paths
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece
from doc_check.markdown.references.shell import Command, commands


class _Runner(NamedTuple):
    noun: str
    files: str  # a pattern for their names
    definition: str = ""  # a pattern for the head of a task, unless the files are JSON


_RUNNERS = {
    "make": _Runner(
        "target", r"(?:GNU)?[Mm]akefile[\w.]*|.*\.mk", r"(?m)^ *+(?!\t)((?:\\:|\$\([^()\n]*+\)|[^#:=\n])++)::?(?![:=])"
    ),
    "just": _Runner("recipe", r"\.?[Jj]ustfile|.*\.just", r"(?m)^(?:(?:alias|mod\??) +|@?(?=.*:(?!=)))(\w[\w-]*)"),
    "task": _Runner("task", r".*[Tt]ask.*\.ya?ml", r"(?m)^ {2}(?:[\w-]+:)*([\w-]+):"),
    "rake": _Runner("task", r"Rakefile|.*\.rake", r"""\btask[ (]+[:"']?(?:\w+:)*(\w+)"""),
    "npm": _Runner("script", r"package\.json"),
    "deno": _Runner("task", r"deno\.json"),
    "composer": _Runner("script", r"composer\.json"),
}
_PLACE_OPTIONS = ("-C", "--directory", "--dir", "--prefix", "--cwd", "--filter", "-F", "--workspace", "workspace")
_HARMLESS_OPTIONS = r"-[srw]|-[jkBn]\d*|--(?:silent|quiet|stream|recursive|parallel|workspaces)"
# What a package manager does by itself, unless it is told to `run` it.
_BUILT_IN = r"npm (?!test$).*|deno .*|bun (?:test|build)|\w+ (?:install|add|remove|update|audit|publish|pack|version)"
_MAKES_ANY_TARGET = r"(?m)\$\(eval |^\.DEFAULT *:|MAKECMDGOALS|^[ s-]*include .*(?:\$|\.\./|(?<!\.mk)$)"
_ENDS_A_HEAD = r'"\s*:|(?: [^:]*)?:(?![=\w])'
_NAME = r"[A-Za-z][\w-]*(?::[\w-]+)*"
# In plain text, "make sure" and "just run" are no commands, so there a name needs a joiner.
_IN_TEXT = {
    "npm": rf" run (?:(?<=npm run )|(?<=yarn run )|(?<=bun run ))({_NAME})",
    "make": rf"make (?<!\wmake )(?=\w+[-_:]\w)({_NAME})",
    "just": rf"just (?<!\wjust )(?=\w+[-_:]\w)({_NAME})",
}
_MOST_WORDS = 3  # in a listing with no language, "make sure that it builds" is a sentence


class _TaskIndex(NamedTuple):
    """The files of one runner."""

    by_file: dict[str, set[str]]
    by_task: dict[str, list[str]]
    by_place: dict[str, list[str]]  # by folder, and by the name of their package
    patterns: set[str]  # of names that a rule or a variable may define


class Tasks(Kind):
    """The context is the runner, the place that the command picks, whether it must be a task, and the one before."""

    name = "task"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for command in commands(document):
            if command.texts[:2] == ["bundle", "exec"] and command.words[2:]:
                command = command._replace(words=command.words[2:])
            if command.words[0].text in (*_RUNNERS, "pnpm", "yarn", "bun") and command.folder is not None:
                yield from _claims(document, command)
        for runner, pattern in _IN_TEXT.items():
            for match in mentions(document, pattern):
                if is_in_running_text(document, match.start(1)):
                    yield Claim(document.path, *match.span(1), match[1], (runner, "", "", ""))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        return bool(self.cites(claim, snapshot))

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        """Of the package that the command picks. Otherwise the reader may stand anywhere, so all count."""
        runner, place, *_ = claim.context
        index = _index(snapshot, runner)
        if runner == "npm" and place and place in index.by_place:
            return [path for path in index.by_place[place] if claim.subject in index.by_file[path]]
        return index.by_task.get(claim.subject, [])

    def is_definition(self, subject: str, place: Place) -> bool:
        """Whether it heads a task, which is all that `affected` needs to know."""
        is_task_file = any(re.fullmatch(runner.files, paths.name(place.file.path)) for runner in _RUNNERS.values())
        is_whole_name = re.fullmatch(r'(?:[^:]*[\s"@])?', place.before) and re.match(_ENDS_A_HEAD, place.after)
        return is_task_file and bool(is_whole_name)

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        files = self.cites(claim, then)
        runner, _, is_task, _ = claim.context
        if files[0] not in now.files and now.repo.ignored(files[0]):
            return None  # a build system makes the file now
        text = now.text(files[0]) or ""
        if not is_task and f'"{claim.subject}"' in text:
            return None  # a package manager also runs a dependency
        if runner == "task" and "includes:" in text:
            return None  # it may have moved to a file of any name
        commit = self.broken_in(claim, then, now, files)
        noun = _RUNNERS[runner].noun
        return Fault(f"the {noun} `{claim.subject}` was dropped from `{files[0]}` {when(commit)}", commit)

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        """The project's own instructions run a task, and its files leave no doubt that there is none."""
        runner, place, is_task, earlier = claim.context
        index = _index(now, runner)
        places = [each for each in paths.lineage(paths.parent(claim.path)) if each in index.by_place]
        if place and place in index.by_place:
            places = [place]
        if not is_task or not places or not now.project.kind(claim.path).is_checked or is_for_any_project(claim.path):
            return None
        if earlier and earlier not in index.by_task:
            return None  # the words after an unknown one may be no targets at all
        if any(fnmatchcase(claim.subject, pattern) for pattern in index.patterns):
            return None
        file = index.by_place[places[0]][0]
        target = paths.child(paths.parent(file), claim.subject)
        for ending in "", ".c", ".cc", ".cpp":
            if runner == "make" and now.find(target + ending):
                return None  # make builds a file from its source by itself
        return Fault(f"`{file}` defines no {_RUNNERS[runner].noun} `{claim.subject}`", is_certain=False)


def _claims(document: Document, command: Command) -> Iterator[Claim]:
    tool = runner = command.words[0].text
    if tool not in _RUNNERS:
        runner = "npm"
    place, words = _arguments(command)
    is_task = tool in ("make", "just")
    if is_task and command.block.kind == "code" and not command.block.info and len(command.words) > _MOST_WORDS:
        return
    if words and not _RUNNERS[runner].definition:
        if words[0].text in ("run", "run-script", "task"):
            words = words[1:]
            is_task = tool in ("npm", "pnpm")  # the others also run any installed program
        elif re.fullmatch(_BUILT_IN, f"{tool} {words[0].text}"):
            return
    earlier = Piece("", 0, 0)
    for word in words:
        # Only make takes several tasks, and a wide gap starts a description.
        is_further = tool == "make" and word.start == earlier.end + 1
        if (earlier.text and not is_further) or not re.fullmatch(_NAME, word.text):
            return
        name = word.text
        must_be = ""
        if tool in ("task", "rake"):
            name = name.rpartition(":")[2]  # a namespace is written apart from its tasks
        elif is_task or (runner == "npm" and ":" in name):
            must_be = "task"
        yield Claim(document.path, word.start, word.end, name, (runner, place, must_be, earlier.text))
        earlier = word


def _arguments(command: Command) -> tuple[str, list[Piece]]:
    """The folder or package that the command picks, and the words that may name tasks."""
    places: list[str] = []
    words: list[Piece] = []
    rest = iter(command.words[1:])
    for word in rest:
        option, _, value = word.text.partition("=")
        if option in ("--if-present", "-f", "--file", "--makefile", "--justfile"):
            return "", []
        if option in _PLACE_OPTIONS or (option == "-w" and command.texts[0] == "npm"):
            value = value or next(rest, word).text
            if not words or command.texts[0] != "pnpm":  # which hands later options to the script
                places.append(value)
        elif not re.fullmatch(rf"{_HARMLESS_OPTIONS}|\w+=.*", word.text):
            words.append(word)
    if len(places) > 1:
        return "", words
    if not places:
        return command.folder or "", words
    return paths.child(command.folder or "", places[0]), words


def _index(snapshot: Snapshot, runner: str) -> _TaskIndex:
    def read() -> _TaskIndex:
        pattern = re.compile(_RUNNERS[runner].files)
        index = _TaskIndex({}, {}, {}, set())
        files = [path for path in snapshot.files if pattern.fullmatch(paths.name(path))]
        snapshot.fetch(files)
        for path in sorted(files, key=lambda path: (not is_own(path), paths.by_depth(path))):
            package, names, patterns = tasks_in(runner, snapshot.text(path) or "")
            index.by_file[path] = names
            index.patterns.update(patterns)
            for name in names:
                index.by_task.setdefault(name, []).append(path)
            for place in {paths.parent(path), package or paths.parent(path)}:
                index.by_place.setdefault(place, []).append(path)
        return index

    return snapshot.once(("task index", runner), read)


def tasks_in(runner: str, text: str) -> tuple[str, set[str], list[str]]:
    """The name of a file's package, its tasks, and patterns for those that may run with no definition."""
    if not _RUNNERS[runner].definition:
        try:
            manifest = json.loads(text)
            names = set(manifest.get("scripts") or manifest.get("tasks") or ())
            return str(manifest.get("name", "")), names, ["start", "restart", "env"]
        except (ValueError, AttributeError, TypeError, RecursionError):
            return "", set(), ["*"]
    heads = " ".join(re.findall(_RUNNERS[runner].definition, text.replace("\\\n", " ")))
    heads = re.sub(r"\$[({][^)}]*+[)}]*|%", "*", heads)  # a variable or a stem may stand for anything
    names = set(heads.replace("\\:", ":").replace("&", " ").split())
    if runner == "make" and re.search(_MAKES_ANY_TARGET, text):
        names.add("*")
    return "", names, [name for name in names if "*" in name]


TASKS = Tasks()

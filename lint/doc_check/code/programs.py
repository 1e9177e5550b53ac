"""Which program a document gives a flag to."""

import re
from enum import Enum, auto
from itertools import product

from doc_check.code.mentions import Mention
from doc_check.code.roles import role
from doc_check.core import paths, words
from doc_check.markdown.document import Document
from doc_check.project.project import Project

_BUILT_IN_FLAGS = ("--help", "--version")
_HANDING_OVER = {"run", "exec", "dlx", "-m"}  # as in `uv run NAME`
_RUNNERS = {"npx", "bunx", "uvx", "node", "python", "python3", "deno", "bun", "yarn", "pnpm"}
_TASK_RUNNERS = {"npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "mise"}
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_SLASH_COMMAND = r"(?:^\s*|`|: )/[A-Za-z][\w:.-]*\s[^`]*\Z"


class Receiver(Enum):
    OURS = auto()  # the file that defined the flag, or the program of which that is a part
    ANOTHER = auto()
    UNKNOWN = auto()  # the flag stands alone, or follows a task or a wrapper that may pass it on


def receiver(project: Project, document: Document, flag: Mention, definer: str) -> Receiver:
    if flag.name in _BUILT_IN_FLAGS:
        return Receiver.ANOTHER
    line = document.text[document.offset(document.line_at(flag.start)) : flag.start]
    before = _command_before(project, document, flag) or (line.split() if flag.block.kind == "code" else [])
    program = _program(before)
    if program in words.tables("symbols")["programs"]["all"] and not _builds(project, program):
        return Receiver.ANOTHER
    if program and _is_part_of(project, definer, program):
        return Receiver.OURS
    if re.search(_SLASH_COMMAND, line):
        return Receiver.ANOTHER
    if not program or before[0] in _TASK_RUNNERS:
        return Receiver.UNKNOWN
    # A file in a `scripts` folder is a program by itself, so a command that takes its flags names it.
    if program == before[0] and paths.name(paths.parent(definer)) == "scripts":
        return Receiver.ANOTHER
    return Receiver.ANOTHER if _is_installed_apart(project, definer, program) else Receiver.UNKNOWN


def _command_before(project: Project, document: Document, flag: Mention) -> list[str]:
    for command in project.references.commands(document):
        if command.block is flag.block and command.words[0].start <= flag.start < command.words[-1].end:
            return [word.text for word in command.words if word.end <= flag.start]
    return []


def _program(before: list[str]) -> str:
    """The program that a flag after these words goes to."""
    if not before or "--" in before:
        return ""
    program, *rest = before
    handed = [word for word in rest if word not in _HANDING_OVER and not word.startswith("-")]
    hands_over = program in _RUNNERS or (rest[:1] and rest[0] in _HANDING_OVER and program not in ("docker", "gh"))
    is_management = handed[:1] and handed[0] in ("add", "install", "remove", "update", "publish", "audit", "test")
    return _program(handed) if handed and hands_over and not is_management else program


def _builds(project: Project, program: str) -> bool:
    """Whether the well-known program is this very project."""
    return any(paths.child(base, program) in project.repo.folders for base in ("cmd", "crates", "src"))


def _is_part_of(project: Project, definer: str, program: str) -> bool:
    """Whether the file's path spells the program, or a manifest above the file declares it."""
    *folders, _ = definer.replace("_", "-").split("/")
    script = paths.bare_name(definer).replace("_", "-")
    called = program.replace("_", "-")
    if called in folders or (script and script in re.split(r"[/.]", called)):
        return True
    name = re.escape(program)
    package = rf"""(?:\bname"?\s*[:=]\s*["'](?:@[\w.-]+/)?|\bmodule \S*/){name}["'\s]"""
    entry_point = rf"""(?<![\w-]){name}"?\s*[:=]\s*["'](?:[\w.]+:[\w.]+|[\w./-]+\.[cm]?[jt]s)["']"""
    return any(re.search(f"{package}|{entry_point}", text) for text in _manifests_above(project, definer))


def _is_installed_apart(project: Project, definer: str, program: str) -> bool:
    """A project with a manifest names its programs, there or in its files. With none, any command may be its own."""
    if not re.fullmatch(r"[a-z][\w-]*", program) or not _manifests_above(project, definer):
        return False
    named = (path for path in project.repo.files if program in path and role(path) == "source")
    return not any(program in (paths.bare_name(path), paths.name(paths.parent(path))) for path in named)


def _manifests_above(project: Project, path: str) -> list[str]:
    folders = paths.lineage(paths.parent(path))
    candidates = (paths.child(folder, name) for folder, name in product(folders, _MANIFESTS))
    return [project.repo.text(each) or "" for each in candidates if each in project.repo.files]

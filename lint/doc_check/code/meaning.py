"""Whether a passage presents a name as the project's own, and as existing today."""

import re

from doc_check.code.declarations import defines
from doc_check.code.mentions import Mention
from doc_check.core import paths, words
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.refs.judge.excuses import Surroundings

_BUILT_IN_FLAGS = ("--help", "--version")
_HANDING_OVER = {"run", "exec", "dlx", "-m"}  # as in `uv run NAME`
_RUNNERS = {"npx", "bunx", "uvx", "node", "python", "python3", "deno", "bun", "yarn", "pnpm"}


def speaks_of_today(document: Document, mention: Mention) -> bool:
    around = Surroundings(document, mention.block, mention.start, mention.end)
    if around.is_past_or_denied:
        return False
    if mention.block.kind == "code":
        # A listing may call functions of its own, or ones that stand for the reader's.
        if document.text.startswith("(", mention.end):
            return not (around.is_hypothetical or _is_defined_in_listing(document, mention.name))
        return not _is_local_variable(mention)
    # "Updated `a`" reports an edit, but "Updated daily. Call `a`" does not.
    opening = mention.block.text[: mention.start - mention.block.start].lstrip("*_ ")
    report = words.pattern("symbols.reported").match(opening)
    return not report or re.search(r"[.,;] ", opening) is not None


def is_foreign(project: Project, document: Document, mention: Mention, definer: str) -> bool:
    """Whether it is a flag that every program has, or one given to another program than the file `definer`."""
    if not mention.is_flag or mention.name in _BUILT_IN_FLAGS:
        return mention.is_flag
    for command in project.references.commands(document):
        if command.block is mention.block and command.words[0].start <= mention.start < command.words[-1].end:
            program = _receiver([word.text for word in command.words if word.end <= mention.start])
            if program == command.words[0].text and _is_other_script(definer, program):
                return True
            return program in words.tables("symbols")["programs"]["all"] and not _builds(project, program)
    return False


def _is_defined_in_listing(document: Document, name: str) -> bool:
    listings = (block for block in document.blocks if block.kind == "code" and name in block.text)
    return any(defines("listing", block.text.encode(), name) for block in listings)


def _is_local_variable(mention: Mention) -> bool:
    """A script that sets a variable without exporting it has it for itself, if it computes or reads the value."""
    script, name = mention.block.text, re.escape(mention.name)
    if "$" not in script or not re.search(rf"(?m)^\s*{name}=", script):
        return False
    return re.search(rf'\$\{{?{name}\b|{name}="?\$\(', script) is not None


def _is_other_script(path: str, program: str) -> bool:
    """A file in a `scripts` folder is a program by itself, so a command that takes its flags names it."""
    is_script = paths.name(paths.parent(path)) == "scripts"
    return is_script and paths.bare_name(path).replace("_", "-") not in program.replace("_", "-")


def _builds(project: Project, program: str) -> bool:
    """Whether the well-known program is this very project."""
    return any(paths.child(base, program) in project.repo.folders for base in ("cmd", "crates", "src"))


def _receiver(before: list[str]) -> str:
    """The program that a flag after these words goes to."""
    if not before or "--" in before:
        return ""
    program, *rest = before
    handed = [word for word in rest if word not in _HANDING_OVER and not word.startswith("-")]
    hands_over = program in _RUNNERS or (rest[:1] and rest[0] in _HANDING_OVER and program not in ("docker", "gh"))
    is_management = handed[:1] and handed[0] in ("add", "install", "remove", "update", "publish", "audit", "test")
    return _receiver(handed) if handed and hands_over and not is_management else program

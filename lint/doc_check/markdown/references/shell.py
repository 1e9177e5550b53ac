"""Shell commands in code blocks and code spans. Nothing is run."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_check.core.store import by_content
from doc_check.markdown.blocks import Block, as_written
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Piece, Reference
from doc_check.markdown.references.shapes import mention, unwrapped

_LANGUAGES = {"", "bash", "sh", "shell", "zsh", "console", "terminal", "shell-session", "fish", "powershell", "pwsh"}
_TOKEN = (
    r"\\\n|#[^\n]*|<<-?\s*[\"']?(?P<tag>\w+)|(?P<end>&&|\|\||[;|&\n()`])"
    r"|(?P<word>(?:\"(?:[^\"\\]|\\[\s\S])*+\"|(?<!\w)'[^']*+'|'[^'\n]*+'|\\.|[^\s;|&()`])++)"
)
_LONGEST_FOLDER = 300  # a list of unrelated `cd` lines would add up without end
_PREFIXES = {"$", "%", ">", "sudo", "time", "env", "exec", "then", "do", "else", "nohup"}
# Programs and subcommands that fail unless the path given to them exists.
_RUNNER = r"python[\d.]*|pytest|node|tsx|ts-node|(?:ba|z|pw)?sh|source|\.|ruby|perl|php|jest|vitest|rspec|cd|run|test"
_MAKERS = {"mkdir", "touch", "tee", "rm", "rmdir", "cp", "mv", "ln", "clone", "init", "new", "create", "venv", "add"}
_OUTPUT_OPTION = r"\d?>>?$|-o$|--?(?:out|dest|target|save|export|report|log)[\w-]*$"
_ELSEWHERE = {"ssh", "scp", "docker", "podman", "kubectl", "curl", "wget", "gh", "git", "echo", "printf", "adb"}


class Command(NamedTuple):
    words: list[Piece]  # the program, then its arguments, unquoted
    folder: str | None  # where `cd` has led, from wherever the shell started; None when that cannot be known
    block: Block

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]


@by_content
def commands(document: Document) -> list[Command]:
    found: list[Command] = []
    for block in document.blocks:
        if block.kind == "code" and block.info in _LANGUAGES and (lines := block.code_lines()):
            script = "\n".join(line for _, line in lines)
            if re.search(r"(?m)^[ \t]*\$ ", script):  # then the lines with no prompt are output
                script = re.sub(r"(?m)^(?!.*\$ ).+", lambda line: " " * len(line[0]), script)
            found += _commands(script, lines[0][0], block)
        elif "`" in block.text:
            for inline in block.inlines:
                if inline.kind == "code" and " " in inline.value:
                    written = as_written(block, inline)
                    if re.search(r"\s", unwrapped(written)):
                        found += _commands(written.replace("`", " ").replace("\n", " "), inline.start, block)
    return found


def _commands(script: str, offset: int, block: Block) -> Iterator[Command]:
    folder: str | None = ""
    for words in simple_commands(script, offset):
        while words and (words[0].text in _PREFIXES or re.match(r"[A-Za-z_]\w*=", words[0].text)):
            words = words[1:]
        if not words:
            continue
        yield Command(words, folder, block)
        if folder is None or words[0].text not in ("cd", "pushd"):
            continue
        if len(words) > 1 and re.fullmatch(r"[\w.@][\w.@/-]*", words[1].text) and len(folder) < _LONGEST_FOLDER:
            folder = posixpath.normpath(posixpath.join(folder, words[1].text))
        else:
            folder = None


def simple_commands(script: str, offset: int = 0) -> Iterator[list[Piece]]:
    """The words of each command in a script, which starts at `offset` in its file."""
    words: list[Piece] = []
    heredoc = ""
    tokens, position = re.compile(_TOKEN), 0
    while token := tokens.search(script, position):
        position = token.end()
        if text := token["word"]:
            is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
            start, end = token.span()
            if is_quoted:
                start, end = start + 1, end - 1
            words.append(Piece(script[start:end], offset + start, offset + end))
        elif token["tag"]:
            heredoc = token["tag"]
        elif token["end"]:
            yield words
            words = []
            if heredoc and token["end"] == "\n":
                closing = re.compile(rf"(?m)^[ \t]*{heredoc}[ \t]*$").search(script, position)
                if not closing:
                    return
                position, heredoc = closing.end(), ""
    yield words


def shell_references(document: Document) -> defaultdict[Block, list[Reference]]:
    """The paths that each block's commands need. What a command makes or removes need not exist beforehand."""
    found, made = defaultdict(list), set()
    for command in commands(document):
        texts = command.texts
        if command.folder is None or texts[0] in _ELSEWHERE:
            continue
        for before, word in zip(["", *texts], command.words, strict=False):
            reference = mention(document, "argument", word.text, word.start)
            if not reference:
                continue
            if before and (not _MAKERS.isdisjoint(texts[:3]) or re.match(_OUTPUT_OPTION, before)):
                made.add(word.text)
                continue
            is_program = not before and (word.text.startswith("./") or reference.origin)
            if (is_program or re.fullmatch(_RUNNER, before)) and word.text not in made:
                reference.kind = "script"
            reference.folder = command.folder
            found[command.block].append(reference)
    return found

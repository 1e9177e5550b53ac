"""Why an `@word` that was meant as an import does not load."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from doc_check.core import paths
from doc_check.loading.loader import MAX_HOPS, SKIPPED_EXTENSIONS, Loaded, Loader
from doc_check.markdown.document import Document
from doc_check.refs.extract.imports import TOLERATED_PUNCTUATION, AtWord, at_words, spellings
from doc_check.refs.extract.shapes import has_file_name
from doc_check.refs.judge import conventions
from doc_check.refs.judge.excuses import Surroundings
from doc_check.repo.tree import Repo

_WORD_END = re.compile(r"(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])")
_FILE_WORD = re.compile(r"(?:\\ |[\w./+-])*?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.\w)|\.\.?/[\w./-]*\w")


class ImportFault(NamedTuple):
    start: int  # of the `@`
    end: int
    message: str
    cure: str
    respelling: str | None = None  # for what follows the `@`, when that alone mends it
    missing: str | None = None  # the project path, when there is no such file


def import_spelling(target: str, importer: str) -> str:
    """How to write an import so that it loads."""
    text = paths.relative(target, paths.parent(importer)).replace(" ", "\\ ")
    return text if re.match(r"[A-Za-z0-9._-]", text) else f"./{text}"


def import_faults(repo: Repo, loader: Loader, file: Loaded) -> Iterator[ImportFault]:
    document, loaded = file.document, loader.everything.seen
    resolved = {each.word.start: each for each in loader.imports(document)}
    for word in at_words(document):
        if found := resolved.get(word.start):
            place = word.start, word.start + 1 + len(found.spelling)
            if repo.real(found.target) not in loaded and (cause := _refusal(found.target, file)):
                yield ImportFault(*place, f"`@{found.spelling}` never loads: {cause[0]}", cause[1])
        elif word.place != "literal" and not re.search(r"[A-Za-z0-9\\/]\Z|~~\Z", document.text[: word.start][-2:]):
            if _is_in_quotation(document, word):
                continue
            meant = _meant_file(repo, word, document.path)
            if meant and repo.real(meant[1]) not in loaded:
                yield _miswritten(word, *meant, file)
            elif not meant and word.readings and (fault := _no_file(repo, word, file)):
                yield fault


def _is_in_quotation(document: Document, word: AtWord) -> bool:
    """In a quoted phrase, such as a prompt for another program, the `@` is not addressed to Claude Code."""
    before = document.text[document.offset(document.line_at(word.start)) : word.start]
    rest, closing, _ = word.rest_of_line.partition('"')
    return before.count('"') % 2 == 1 and bool(closing) and " " in before.rpartition('"')[2] + rest


def _refusal(target: str, importer: Loaded) -> tuple[str, str] | None:
    if (extension := paths.extension(target)) in SKIPPED_EXTENSIONS:
        return f"Claude Code skips `.{extension}` files", "Move the text to a `.md` file, or drop the `@`."
    if importer.hops >= MAX_HOPS:
        return f"imports stop after {MAX_HOPS} hops", "Import it from a file nearer to CLAUDE.md."
    return None


def _meant_file(repo: Repo, word: AtWord, importer: str) -> tuple[str, str] | None:
    """The text after the `@` that names a file when read leniently, and that file."""
    line = word.rest_of_line
    ends = [end for end in range(min(len(line), 120), 0, -1) if line[end - 1].isalnum() and _WORD_END.match(line, end)]
    for written in (line[:end] for end in ends):
        path = unquote(written.lstrip("\"'").replace("\\ ", " ").replace("\\_", "_").replace("\\", "/"))
        if not has_file_name(path) and "/" not in path:
            continue
        for base in paths.parent(importer), "":
            if target := paths.join(base, path):
                target = target if target in repo.files else repo.in_other_case(target) or target
                if repo.is_file(target):
                    return written, target
    return None


def _miswritten(word: AtWord, written: str, target: str, file: Loaded) -> ImportFault:
    text, end = file.document.text, word.start + 1 + len(written)
    right = import_spelling(target, file.document.path)
    following = re.match(r"[^\s*<]*", text[end : end + 20].partition("#")[0])
    tail = following[0].rstrip(TOLERATED_PUNCTUATION) if following else ""
    cause, cure = "", f"Write `@{right}` with white space on both sides."
    if word.place == "html":
        cause, cure = "it is inside an HTML block", "Put a blank line after the opening tag, or drop the tags."
    elif not word.readings and re.match(r"[A-Za-z0-9._/-]", written):
        cause = f"the `@` follows `{text[word.start - 1]}`, not white space"
    elif tail and written.removeprefix("./") == right.removeprefix("./"):
        cause = f"`{tail}` is read as part of the path"
    elif written == right:
        cause, cure = "Markdown reads part of the path as emphasis", "Put the import in a list item."
    if cause:
        return ImportFault(word.start, end, f"`@{written}` never loads: {cause}", cure)
    cause = "a space ends the path unless it is escaped" if " " in target else "that is not the path from this file"
    safe = not tail and "__" not in right and paths.extension(target) not in SKIPPED_EXTENSIONS
    message = f"`@{written}` never loads: {cause}; write `@{right}`"
    return ImportFault(word.start, end, message, "Paths are relative to the importing file.", right if safe else None)


def _no_file(repo: Repo, word: AtWord, file: Loaded) -> ImportFault | None:
    document, written = file.document, spellings(word.readings[0])[-1:]
    folder = paths.parent(document.path)
    target = paths.join(folder, written[0]) if written and not written[0].startswith(("~", "/")) else None
    if not target:
        return None
    end = word.start + 1 + len(written[0])
    stands_alone = document.line_text(document.line_at(word.start)).strip(" \t-*") == f"@{written[0]}".strip("*")
    if stands_alone and "/" in written[0] and repo.is_folder(paths.parent(target) if "*" in target else target):
        message = f"`@{written[0]}` never loads: an import names one file, not a folder or a glob"
        return ImportFault(word.start, end, message, "Import each file, or move them to `.claude/rules/`.")
    if match := _FILE_WORD.match(word.readings[0]):
        end, target = word.start + 1 + match.end(), paths.join(folder, match[0].replace("\\ ", " ")) or target
    held = repo.history.held(target) and ("/" in written[0] or has_file_name(target))
    if not (held or (match and (has_file_name(target) or match[0].startswith(".")))) or repo.find(target) is not None:
        return None
    if repo.is_foreign(target) or repo.ignored(target) or ".local." in target:
        return None
    around = Surroundings(document, word.block, word.start, end)
    if not held and (conventions.is_placeholder(target) or around.introduces_example or _is_package(repo, written[0])):
        return None
    message = f"`{document.text[word.start : end]}` imports a file that does not exist"
    return ImportFault(word.start, end, message, "Correct the path, or remove the import.", missing=target)


def _is_package(repo: Repo, word: str) -> bool:
    """`@scope/name.js` and `@app.route` name no file."""
    first = word.partition("/")[0]
    return (
        not paths.is_markdown(word)
        and not first.startswith(".")
        and first not in repo.folders
        and ("/" in word or paths.extension(word) not in ("json", "yaml", "yml", "toml", "txt"))
    )

"""Each `@word` that was meant as an import, and what keeps it from loading."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.store import stored
from doc_check.files.tree import Repo
from doc_check.loading.model import Loaded, Loader
from doc_check.markdown.document import Document
from doc_check.markdown.references.imports import TOLERATED_PUNCTUATION, at_words
from doc_check.markdown.references.shapes import has_file_name, is_placeholder

_REACH = 200  # characters on each side of the `@` that are read
_LAST_LETTER = r"[^\W_](?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
_FILE_WORD = r"(?:\\ |[\w./+-])*?\.[A-Za-z0-9]+(?![A-Za-z0-9_/-]|\.\w)|\.\.?/[\w./-]*\w"
# Straight before an `@path`, these say that it only shows the form.
_EXAMPLE = r"(?i)(?:e\.g|for example|such as|(?:good|bad|wrong|right|correct|format|syntax|example|예|例)\W*[:：])\W*\Z"


class ImportAttempt(NamedTuple):
    """An `@path` in a file that loads. One that fails has an `obstacle`:

    - missing: there is no such file, and `detail` says what git knows of it
    - not-a-file: it names a folder or a glob
    - file-type, emphasis, space: the agent skips the extension, or misreads an underscore or a space in the path
    - hops, html: it lies past the last hop, or in an HTML block
    - before, after: `detail` touches the `@`, or the end of the path
    - spelling: the path is wrong, though the file that it means is clear
    """

    document: Document
    start: int  # of the `@`
    end: int
    target: str  # the project path that it means
    obstacle: str | None = None
    detail: str = ""  # for one that loads, any punctuation that touches it
    right: str = ""  # how to write what follows the `@`, where that is known
    is_fixable: bool = False  # whether writing `right` is certain to mend the path
    agent: str = ""  # the title of the one whose reading this is

    @property
    def written(self) -> str:
        return self.document.text[self.start : self.end]


def as_import(path: str) -> str:
    """How to write a path after the `@`. Not every first character starts an import for every agent."""
    text = path.replace(" ", "\\ ")
    if re.match(r"[A-Za-z./~]", text):
        return text
    return f"./{text}"


def import_attempts(repo: Repo, agents: Iterable[Loader], documents: Iterable[Document]) -> list[ImportAttempt]:
    """In those of the documents that load. Where several agents read a word, the first that fails counts."""
    wanted = set(documents)
    attempts: dict[tuple[Document, int], ImportAttempt] = {}
    for agent in agents:
        for file in agent.everything.files:
            if not agent.follows_imports or file.document not in wanted:
                continue
            for attempt in _attempts(repo, agent, file):
                earlier = attempts.get((file.document, attempt.start))
                if not earlier or (attempt.obstacle and not earlier.obstacle):
                    attempts[file.document, attempt.start] = attempt._replace(agent=agent.title)
    return list(attempts.values())


def _attempts(repo: Repo, agent: Loader, file: Loaded) -> Iterator[ImportAttempt]:
    document = file.document
    resolved = {each.start: each for each in agent.imports(document)}
    tried = dict(reversed(agent.import_words(document)))  # the first path that the agent tries for each word
    for start, place in _at_signs(document):
        if start in resolved:
            _, spelling, target = resolved[start]
            attempt = ImportAttempt(document, start, start + 1 + len(spelling), target)
            if repo.real(target) in agent.everything.seen:
                yield attempt._replace(detail=tried[start][len(spelling) :])
            elif agent.import_obstacle(target) == "file-type":
                yield attempt._replace(obstacle="file-type", detail=paths.extension(target))
            elif file.hops >= agent.max_hops:
                yield attempt._replace(obstacle="hops", detail=str(agent.max_hops))
        elif place != "literal":
            meant = _meant_file(repo, document, start)
            if not meant:
                yield from _no_file(repo, agent, document, start, tried.get(start, ""))
            elif repo.real(meant.target) not in agent.everything.seen:
                yield from _miswritten(agent, meant, tried.get(start, ""), place)


@stored()
def _at_signs(document: Document) -> list[tuple[int, str]]:
    """Each with its place. Markdown tells what the author meant, also where the agent reads no Markdown."""
    found: list[tuple[int, str]] = []
    for word in at_words(document):
        before, after = _around(document, word.start)
        rest, closing, _ = after.partition('"')
        # In a quoted phrase, such as a prompt for another program, the `@` is not addressed to the agent.
        is_quoted = closing and before.count('"') % 2 and " " in before.rpartition('"')[2] + rest
        if is_quoted or re.search(r"[A-Za-z0-9\\/]\Z|~~\Z", before[-2:]):
            found.append((word.start, "literal"))
        else:
            found.append((word.start, word.place))
    return found


def _around(document: Document, start: int) -> tuple[str, str]:
    """What its line has before and after the `@`."""
    before = document.text[max(0, start - _REACH) : start].rpartition("\n")[2]
    return before, document.text[start + 1 : start + _REACH].partition("\n")[0]


def _meant_file(repo: Repo, document: Document, start: int) -> ImportAttempt | None:
    """The longest text after the `@` that names a file when read leniently."""
    line = _around(document, start)[1]
    for letter in reversed(list(re.finditer(_LAST_LETTER, line))):
        written = line[: letter.end()]
        path = re.sub(r"\\ |%20", " ", written.lstrip("\"'")).replace("\\_", "_").replace("\\", "/")
        if "/" not in path and not has_file_name(path):
            continue
        for base in paths.parent(document.path), "":
            target = paths.join(base, path)
            if target and target not in repo.files:
                target = repo.in_other_case(target) or target
            if target and repo.is_file(target):
                return ImportAttempt(document, start, start + 1 + len(written), target, right=_right(document, target))
    return None


def _miswritten(agent: Loader, attempt: ImportAttempt, tried: str, place: str) -> Iterator[ImportAttempt]:
    text, written = attempt.document.text, attempt.written[1:]
    before = text[attempt.start - 1 : attempt.start].strip()
    if not tried and before and re.match(r"[A-Za-z0-9._/-]", written):
        yield attempt._replace(obstacle="before", detail=before)
    elif not tried and place == "html":
        yield attempt._replace(obstacle="html")
    elif tried.startswith(written) and written.removeprefix("./") == attempt.right.removeprefix("./"):
        yield attempt._replace(obstacle="after", detail=tried[len(written) :])
    elif obstacle := agent.import_obstacle(attempt.target):
        yield attempt._replace(obstacle=obstacle, detail=paths.extension(attempt.target))
    elif written != attempt.right:
        stands_clear = re.match(r"[.,:;]?(?:\s|\Z)", text[attempt.end : attempt.end + 2])
        yield attempt._replace(obstacle="spelling", is_fixable=bool(stands_clear))


def _no_file(repo: Repo, agent: Loader, document: Document, start: int, tried: str) -> Iterator[ImportAttempt]:
    written = tried.partition("#")[0].rstrip(TOLERATED_PUNCTUATION).replace(" ", "\\ ")
    file_word = re.match(_FILE_WORD, written)
    if file_word:
        written = file_word[0]
    target = paths.join(paths.parent(document.path), written.replace("\\ ", " "))
    if not written or written.startswith(("~", "/")) or not target:
        return
    attempt = ImportAttempt(document, start, start + 1 + len(written), target, "missing")
    before, after = _around(document, start)
    if "/" in written and repo.is_folder(target.partition("/*")[0]):
        if not (before + after.removeprefix(written)).strip(" \t-*"):  # in a sentence it only names the place
            yield attempt._replace(obstacle="not-a-file")
        return
    if repo.find(target) is not None or repo.is_foreign(target) or repo.ignored(target) or ".local." in target:
        return
    fate = ("/" in written or has_file_name(target)) and repo.history.fate(target)
    if fate and fate.successor and not agent.import_obstacle(fate.successor):
        yield attempt._replace(detail=str(fate), right=_right(document, fate.successor), is_fixable=True)
    elif fate:
        yield attempt._replace(detail=str(fate))
    elif file_word and _is_a_path(repo, written) and not is_placeholder(target) and not re.search(_EXAMPLE, before):
        yield attempt


def _is_a_path(repo: Repo, word: str) -> bool:
    """`@scope/name.js` and `@app.route` name no file."""
    if word.startswith(".") or paths.is_markdown(word):
        return True
    if "/" in word:
        return has_file_name(word) and word.partition("/")[0] in repo.folders
    return paths.extension(word) in ("json", "yaml", "yml", "toml", "txt")


def _right(importer: Document, target: str) -> str:
    return as_import(paths.relative(target, paths.parent(importer.path)))

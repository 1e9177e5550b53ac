"""An index does not name a file that it covers.

An unlisted note is never read. Each `[[index]]` gives the index `file` and the globs that it `covers`; with
`containing`, only files with that banner outside code count. That is an **error**. A memory folder needs no
configuration: its `MEMORY.md` must lead to each note, directly or through others. That is a **warning**.

Example: a new `.claude/base/cache.md` that `.claude/README.md` does not list.

Cure: add a line for the file to the index.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from doc_check.api import Block, Document, Finding, Rule, Run, Span, paths


def check(run: Run) -> Iterator[Finding]:
    documents = {document.path: document for document in run.documents}
    configured: dict[str, set[str]] = defaultdict(set)  # by index
    for index in run.config.indexes:
        covered = set(filter(index.covers.match, documents)) - {run.files.real(index.file)}
        configured[index.file] |= covered
        run.examined += len(covered)
        for path in covered - _named(run, index.file, covered):
            if not index.containing:
                yield _unlisted(run, index.file, documents[path], None)
            elif banner := _banner(documents[path], index.containing):
                yield _unlisted(run, index.file, documents[path], banner)
    for memory, notes in run.loading.memories().items():
        if not documents.keys() & notes:
            continue
        unreached = _unreached(run, memory, set(notes))
        # Outside a memory folder, a MEMORY.md that leads to no note is a page about memory.
        if len(unreached) == len(notes) and "memor" not in paths.parent(memory).lower():
            continue
        for path in run.examine(documents.keys() & notes):
            if path in unreached and path not in configured[memory] and not run.files.is_history(path):
                yield _unlisted(run, memory, documents[path], None)._replace(severity="warning")


def _unlisted(run: Run, index: str, document: Document, span: Span | None) -> Finding:
    fault = "does not name this file"
    if not run.files.real(index):
        fault = "should name this file, but does not exist"
    return run.finding(document, span, f"the index `{index}` {fault}", f"List `{paths.name(document.path)}` there.")


def _unreached(run: Run, index: str, notes: set[str]) -> set[str]:
    """A folder that a note names leads to all that it holds."""
    pending = [index]
    while pending and notes:
        named = _named(run, pending.pop(), notes) - set(paths.lineage(paths.parent(index)))
        for note in sorted(notes):
            if note in named or paths.parent(note) in named:
                notes.remove(note)
                pending.append(note)
    return notes


def _named(run: Run, index: str, candidates: set[str]) -> set[str]:
    named: set[str] = set()
    if listing := run.files.document(index):
        for reference in run.references.of(listing):
            named.update(run.references.targets(reference))
        for path in candidates - named:
            # Names with spaces or CJK letters are not read as references outside links.
            name = paths.name(path)
            if (" " in name or not name.isascii()) and name in listing.text:
                named.add(path)
    return named


def _banner(document: Document, text: str) -> Span | None:
    """Where the text first stands outside code."""
    for match in re.finditer(re.escape(text), document.text):
        at, block = match.start(), document.block_at(match.start())
        if not block or not _is_code(block, at):
            return document.span(*match.span())
    return None


def _is_code(block: Block, offset: int) -> bool:
    for inline in block.inlines:
        if inline.kind == "code" and inline.start <= offset < inline.end:
            return True
    return block.kind == "code"


RULE = Rule("missing-from-index", "error", __doc__, check)

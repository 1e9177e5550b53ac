"""An index does not name a file that it covers.

An agent finds notes through their index, so an unlisted note is never read. Each `[[index]]` in the configuration
gives the index `file` and the globs that it `covers`. With `containing`, only files that carry that banner count; a
mention of the banner in code does not. That finding is an **error**.

A memory folder needs no configuration: its `MEMORY.md` must lead to each note, directly or through other notes. That
finding is a **warning**. In a folder with another name, a `MEMORY.md` counts as an index only if it leads to some note.

Example: a new `.claude/base/cache.md` that `.claude/README.md` does not list.

Cure: add a line for the file to the index.
"""

from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run, Span, paths


def check(run: Run) -> Iterator[Finding]:
    yield from _configured(run)
    checked = {document.path: document for document in run.live_documents}
    for index, notes in run.loading.memories().items():
        covered = [each.covers for each in run.config.indexes if each.file == index]
        asked = [path for path in notes if path in checked]
        for globs in covered:
            asked = [path for path in asked if not globs.match(path)]
        reached = _reached(run, index, set(notes)) if asked else set()
        # Outside a memory folder, a MEMORY.md that leads to no note is a page about memory.
        if not reached and "memor" not in paths.parent(index).lower():
            continue
        for path in run.examine(asked):
            if path not in reached:
                fault = (
                    "does not lead to this note"
                    if run.files.real(index)
                    else "should name this note, but does not exist"
                )
                cure = f"Add a line for `{paths.name(path)}` there, or delete the note."
                yield run.finding(checked[path], None, f"the index `{index}` {fault}", cure, severity="warning")


def _configured(run: Run) -> Iterator[Finding]:
    for index in run.config.indexes:
        listing = run.files.document(index.file)
        covered = {each.path: each for each in run.documents if each is not listing and index.covers.match(each.path)}
        named = _named(run, listing, set(covered)) if listing and covered else set()
        for path, document in covered.items():
            banner = _banner(document, index.containing) if index.containing else None
            if index.containing and not banner:
                continue
            run.examined += 1
            if path not in named:
                fault = "does not name this file" if listing else "should name this file, but does not exist"
                yield run.finding(
                    document, banner, f"the index `{index.file}` {fault}", f"List `{paths.name(path)}` there."
                )


def _reached(run: Run, index: str, notes: set[str]) -> set[str]:
    """A folder that a note names leads to all that it holds."""
    unreached, pending = set(notes), [index]
    while pending and unreached:
        if document := run.files.document(pending.pop()):
            named = _named(run, document, unreached) - set(paths.lineage(paths.parent(index)))
            found = {note for note in unreached if note in named or paths.parent(note) in named}
            unreached -= found
            pending += sorted(found)
    return notes - unreached


def _named(run: Run, listing: Document, candidates: set[str]) -> set[str]:
    named = set()
    for reference in run.references.of(listing):
        named.update(run.references.targets(reference))
    for path in candidates - named:
        # Names with spaces or CJK letters are not read as references outside links.
        name = paths.name(path)
        if (" " in name or not name.isascii()) and name in listing.text:
            named.add(path)
    return named


def _banner(document: Document, text: str) -> Span | None:
    front = document.frontmatter
    places = [(front.start, front.text)] if front else []
    for block in document.blocks:
        if block.kind != "code" and text in block.text:
            visible = block.text
            for inline in block.inlines:
                if inline.kind == "code":
                    start, end = inline.start - block.start, inline.end - block.start
                    visible = visible[:start] + " " * (end - start) + visible[end:]
            places.append((block.start, visible))
    found = min((start + place.index(text) for start, place in places if text in place), default=None)
    return None if found is None else document.span(found, found + len(text))


RULE = Rule("missing-from-index", "error", __doc__, check)

"""An index does not name a file that it covers.

An agent finds notes through their index, so an unlisted note is never read. Each `[[index]]` in the configuration
gives the index `file` and the globs that it `covers`. With `containing`, only files that carry that banner count; a
mention of the banner in code does not.

Example: a new `.claude/base/cache.md` that `.claude/README.md` does not list.

Cure: add a line for the file to the index.
"""

from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run, Span
from doc_check.api._builtin import paths


def check(run: Run) -> Iterator[Finding]:
    project = run.project
    for index in project.config.indexes:
        listing = project.library.get(index.file)
        references = project.references.of(listing) if listing else []
        named = {target for reference in references for target in project.resolver.targets(reference)}
        for document in run.documents:
            if document is listing or not index.covers.match(document.path):
                continue
            banner = _banner(document, index.containing) if index.containing else None
            if index.containing and not banner:
                continue
            run.examined += 1
            # Names with spaces or CJK letters are not read as references outside links.
            name = paths.name(document.path)
            spelled_out = listing and not (name.isascii() and " " not in name) and name in listing.text
            if document.path not in named and not spelled_out:
                fault = "does not name this file" if listing else "should name this file, but does not exist"
                yield run.finding(document, banner, f"the index `{index.file}` {fault}", f"List `{name}` there.")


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

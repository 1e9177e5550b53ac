"""The agent loads the same passage twice, from two files.

The second copy costs tokens in every session, and sooner or later only one of the two is edited. Wrapping, emphasis,
bullets and letter case do not count as differences. Files that do not always load together may repeat each other, and a
scoped rule may repeat one statement. The option `min-tokens` sets the smallest passage that is reported.

Example: a list of rules that stands in `CLAUDE.md`, and again in a file that `CLAUDE.md` imports.

Cure: delete one of the copies.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby

from doc_check.api import Document, Finding, Related, Rule, Run, paths, plural
from doc_check.api.prose import statements

FEWEST_TOKENS = 20  # two short rules or one long sentence; less than that is a reminder, and costs next to nothing
_BYTES_IN_A_TOKEN = 4
_INIT_OPENING = "this file provides guidance to"  # `/init` starts every file so


def check(run: Run) -> Iterator[Finding]:
    at_launch = {document.path for document in run.loading.at_launch()}
    earlier: dict[str, dict[str, Related]] = defaultdict(dict)  # by the folder for which it always loads, and its words
    for document in run.examine(run.loading.ever()):
        kind = run.files.kind(document.path)
        folder = paths.parent(document.path)
        if kind.is_history or kind.is_template or not paths.is_markdown(document.path):
            continue
        loaded = [earlier[above] for above in paths.lineage(folder)]
        yield from _repeats(run, document, ChainMap(*loaded))
        if document.path in at_launch:
            folder = ""
        elif paths.name(document.path) != "CLAUDE.md":
            continue
        for start, end, words in statements(document):
            if not words.startswith(_INIT_OPENING):
                earlier[folder].setdefault(words, Related(document.path, document.span(start, end), "the first copy"))


def _repeats(run: Run, document: Document, loaded: Mapping[str, Related]) -> Iterator[Finding]:
    for is_repeated, group in groupby(statements(document), key=lambda statement: statement.words in loaded):
        passage = list(group)
        text = document.text[passage[0].start : passage[-1].end]
        tokens = len(text.encode(errors="replace")) // _BYTES_IN_A_TOKEN
        fewest = run.options["min-tokens"]
        if not text.rstrip("*_)").endswith(tuple(".!?。！？")):
            fewest *= 3  # lists of names and short listings coincide by chance, as sentences do not
        if is_repeated and tokens >= fewest and (passage[1:] or not run.loading.is_scoped(document)):
            first = loaded[passage[0].words]
            span = document.span(passage[0].start, passage[-1].end)
            cost = f"so the agent loads about {plural(tokens, 'token')} twice"
            message = f"this repeats `{first.path}:{first.span.line}`, {cost}"
            yield run.finding(document, span, message, "Delete one of the copies.", related=[first])


RULE = Rule("repeated-text", "warning", __doc__, check, options={"min-tokens": FEWEST_TOKENS})

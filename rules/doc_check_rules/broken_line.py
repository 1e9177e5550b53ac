"""A cited line is past the end of its file, or the code that it pointed at has moved.

Git shows what stood at those lines when the citation was written. The rule reports when that same code now stands
somewhere else in the file. Code that was edited where it stands is left alone, and so is a dated entry.

Example: `lib/io.py:90`, after three imports were added at the top.

Cure: cite the right line, or better, name the function, which does not move. `--fix` follows the code when it has one
possible place, and the citation has pointed at it ever since it was written. There is no fix for a sentence about the
past, for one that names code which the file has only at other lines, or for a range that has become more than half as
long again, or has shrunk as much.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, plural

_CURE = "Cite the right line, or name the function instead."


def check(run: Run) -> Iterator[Finding]:
    cited = list(run.examine(run.code.cited_lines(run.live_documents)))
    moved = run.code.moves(cited)
    for citation in cited:
        source, target, numbers = citation.reference.source, citation.target, citation.numbers.text
        if move := moved.get(citation):
            now = citation.spelled(move.place)
            message = f"the code at line {numbers} of `{target.path}` has moved to {now} since {move.since[:7]}"
            edits = citation.edits(move.place) if move.certain else []
            yield run.finding(source, citation.span, message, f"Write `{now}`." if edits else _CURE, edits=edits)
        elif max(citation.place) > len(target.lines):
            message = f"`{target.path}` has {plural(len(target.lines), 'line')}, so line {numbers} is past its end"
            yield run.finding(source, citation.span, message, _CURE)


RULE = Rule("broken-line", "warning", __doc__, check, traits=["claim"])

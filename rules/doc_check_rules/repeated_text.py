"""The agent loads the same passage twice.

The second copy costs tokens in every session, and sooner or later only one of the two is edited. Wrapping, emphasis,
bullets and letter case do not count as differences. Twins that are kept for different agents never load together, so
they are fine, and so is a hard prohibition that a scoped rule repeats from the root. The option `min-tokens` sets the
smallest passage that is reported.

Example: a list of rules that stands in `CLAUDE.md`, and again in a file that `CLAUDE.md` imports.

Cure: delete one of the copies.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from doc_check.api import Finding, Related, Rule, Run, plural

if TYPE_CHECKING:
    from doc_check.api.facts import Repeat

FEWEST_TOKENS = 20  # two short rules or one long sentence; less than that is a reminder, and costs next to nothing
MOST_FINDINGS = 2  # for one pair of files; with more, one file is a copy of the other, and that is one fault


def check(run: Run) -> Iterator[Finding]:
    run.examined += len(run.loading.ever())
    by_pair = defaultdict(list)
    for repeat in run.facts.repeats(run.options["min-tokens"]):
        by_pair[repeat.first.source.path, repeat.again.source.path].append(repeat)
    for (first, again), repeats in by_pair.items():
        if len(repeats) > MOST_FINDINGS and first != again:
            yield _finding(run, repeats)
        else:
            yield from (_finding(run, [repeat]) for repeat in repeats)


def _finding(run: Run, repeats: list["Repeat"]) -> Finding:
    (first, again, _), *later = repeats
    tokens = sum(repeat.tokens for repeat in repeats)
    what = f"this and {plural(len(later), 'later passage')} repeat" if later else "this repeats"
    message = f"{what} `{first.address}`, so the agent loads about {plural(tokens, 'token')} twice"
    related = [Related(first.source.path, first.span, "the first copy")]
    related += [Related(again.source.path, repeat.again.span, f"repeats `{repeat.first.address}`") for repeat in later]
    return run.finding(again.source, again.span, message, "Delete one of the copies.", related=related)


RULE = Rule("repeated-text", "warning", __doc__, check, options={"min-tokens": FEWEST_TOKENS})

"""What a rule declares of itself."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from doc_check.core.findings import Finding, Severity

if TYPE_CHECKING:
    from doc_check.api.run import Run

Trait = Literal[
    "claim",  # it finds text that a change to the project can make false, so sync and the commit gate run it
    "flags",  # it judges the flags that documents name, so turning it off or silencing it holds for `affected` too
    "symbols",  # the same, for the other names of the code
    "unseen",  # it finds text that the agent never receives, so the edit hook always shows its findings
    "whole-file",  # the line that it marks is incidental, so a baseline knows its finding by the file alone
    "generated",  # it also judges the generated summary, whose text the other rules report at its source
    "silencers",  # it runs last, to see which suppressions were used, and takes the unused entries of a baseline
]


class Rule(NamedTuple):
    name: str
    severity: Severity
    manual: str | None  # Markdown; its first line is the summary
    check: Callable[["Run"], Iterable[Finding]]
    options: Mapping[str, Any] = {}  # each with its default, whose type a configured value must have
    traits: Collection[Trait] = ()

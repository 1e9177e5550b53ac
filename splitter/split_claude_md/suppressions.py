"""An `ignore-file` comment must follow the findings that it silences."""

from collections import defaultdict

from doc_check.edit.companions import Companion
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.markdown.blocks import Block
from doc_check.project.suppressions import suppressions_in
from split_claude_md.original import OriginalFile


def file_suppressions(original: OriginalFile) -> list[Companion]:
    rules: dict[Block, set[str]] = defaultdict(set)
    for each in suppressions_in(original.document):
        block = each.comment.block
        if "ignore-file[" in each.comment.text and each.comment.is_block and not (block.parent or block.plain.strip()):
            rules[block].add(each.rule)
    if not rules:
        return []
    unsilenced = original.project.with_changes({original.path: original.document.data.replace(b"ignore-file[", b"[")})
    findings = Checker.of(unsilenced).full_report(Selection([original.path])).findings
    companions = []
    for block, names in rules.items():
        silenced = frozenset(finding.span.line for finding in findings if finding.rule in names)
        companions.append(Companion(tuple(range(block.line, block.end_line + 1)), silenced))
    return companions

"""Where the findings of a long report are."""

import json
import os
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection

from doc_check.core import paths
from doc_check.core.findings import Finding
from doc_check.core.globs import glob_for_folder
from doc_check.core.kinds import FileRole, classify
from doc_check.core.terminal import Styled
from doc_check.core.text import printable

_MOST_FOLDERS = 8
_TOO_WIDE = {"", ".claude"}  # these hold files of every kind


def overview(findings: list[Finding], in_use: Collection[str] = ()) -> Styled:
    yield "Where the findings are:\n", "bold"
    for folder, found in _by_folder(findings)[:_MOST_FOLDERS]:
        rules = Counter(finding.rule for finding in found)
        counts = ", ".join(f"{rule} {count:,}" for rule, count in rules.most_common())
        yield printable(f"{len(found):>6,}  {folder or '.'}/  {counts}") + "\n"
    if notes := largest_folder_of_notes(findings, in_use):
        setting = f"history = [{json.dumps(glob_for_folder(notes), ensure_ascii=False)}]"
        yield printable(f"If {notes}/ holds records of past work, the setting `{setting}` quiets it.") + "\n"
    yield "\n"


def largest_folder_of_notes(findings: list[Finding], in_use: Collection[str] = ()) -> str | None:
    """The folder with the most findings, among those that hold nothing `in_use` and lie in nothing that is."""
    taken = paths.lineages(in_use) | _TOO_WIDE
    for _, found in _by_folder(findings):
        files = {finding.path for finding in found}
        folder = posixpath.commonpath(list(map(paths.parent, files)))
        above = set(paths.lineage(folder)) - _TOO_WIDE
        if folder not in taken and above.isdisjoint(in_use) and all(map(_may_be_a_record, files)):
            return folder
    return None


def _by_folder(findings: list[Finding]) -> list[tuple[str, list[Finding]]]:
    """The fullest first. `.claude/handoffs` says what its files are for, and a folder below it only which task."""
    groups = defaultdict(list)
    for finding in findings:
        folder = os.path.dirname(finding.path)
        if not os.path.isabs(folder):  # as that of the auto-memory is
            folder = "/".join(folder.split("/")[:2])
        groups[folder].append(finding)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _may_be_a_record(path: str) -> bool:
    kind = classify(path)
    is_note = kind.role in (FileRole.NOTE, FileRole.OTHER) and paths.is_markdown(path)
    return is_note and not kind.is_history and not os.path.isabs(path)

"""Names that an edit wrote, and that the project does not have. The rules pass a name that never existed."""

import re
from collections.abc import Iterator

from doc_check.agents.sync.edits import DocumentEdit, Rewrite
from doc_check.agents.sync.touches import SORTS
from doc_check.claims.code.present import present_code
from doc_check.claims.flags import FLAGS
from doc_check.claims.judge import judge_of
from doc_check.claims.mentions import is_coined
from doc_check.claims.model import Claim, Kind
from doc_check.claims.names import NAMES, is_credential
from doc_check.claims.records import is_record
from doc_check.claims.snapshot import Snapshot
from doc_check.core.text import decode
from doc_check.project.project import Project


def invented_names(edit: DocumentEdit, edited: Project) -> Iterator[tuple[int, str]]:
    """The line of each, and what is wrong. A name that the document had before is not the edit's doing."""
    document = edited.library.get(edit.path)
    judge = judge_of(edited)
    old_text = decode(edit.change.old or b"")
    if None in edit.change or not document:
        return
    rewrites: dict[int, Rewrite] = {}
    for rewrite in edit.rewrites:
        rewrites |= dict.fromkeys(rewrite.lines, rewrite)
    for kind, sort in SORTS.items():
        for claim in judge.claims(kind, document):
            line = document.line_at(claim.start)
            written = document.text[claim.start : claim.end]
            is_new = line in rewrites and not _has(old_text, written) and not is_record(document, claim.start)
            if is_new and sort in ("flag", "symbol", "file") and _is_invented(kind, claim, rewrites[line], judge.now):
                yield line, f"`{written}` is nowhere in the project"


def _is_invented(kind: Kind, claim: Claim, rewrite: Rewrite, now: Snapshot) -> bool:
    """A plain word may be a value or a product, and a flag another program's, unless it replaces one of ours."""
    replaces = False
    for passage in rewrite.passages:
        for sort, name, _, _ in passage.touches:
            is_alike = sort.replace("lines", "file") == SORTS[kind]
            replaces |= is_alike and name in rewrite.before and not _has(rewrite.after, name)
    if kind is NAMES:
        is_code = is_coined(claim.subject) or f"{claim.subject}(" in rewrite.after
        return (is_code or replaces) and not is_credential(claim.subject) and not kind.holds(claim, now)
    if kind is FLAGS:
        is_ours = FLAGS.is_ours(claim, now)
        is_in_its_place = is_ours or _has(rewrite.before, claim.context[0]) or rewrite.after.count("--") == 1
        return (is_ours or (replaces and is_in_its_place)) and not present_code(now).has(FLAGS, claim.subject)
    return replaces and not kind.holds(claim, now)


def _has(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None

"""`doc-check guard [REV]`: hold the documentation edits within a change to the guardrails."""

import json

from doc_check.agents.sync.change import differences
from doc_check.agents.sync.edits import DocumentEdit, whole_lines
from doc_check.agents.sync.guardrails import breaches
from doc_check.agents.sync.survey import Survey, covered
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.text import plural, printable
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.files.revision import FileChange
from doc_check.frontend.cli.affected import change_parser, open_survey

VERSION = 1


def main(arguments: list[str]) -> int:
    parser = change_parser("guard")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options = parser.parse_args(arguments)
    survey = open_survey(options)
    edits = _edits(survey, _changed_documents(survey))
    found = breaches(edits, survey.project)
    if options.format == "json":
        edited = [edit.path for edit in edits]
        records = [breach._asdict() for breach in found]
        print(json.dumps({"version": VERSION, "edited": edited, "breaches": records}, indent=2))
    else:
        folder = survey.project.repo.location.relative(".")
        for breach in found:
            if breach.path:
                breach = breach._replace(path=paths.relative(breach.path, folder))
            print(printable(str(breach)))
        verdict = "past" if found else "within"
        print(f"{plural(len(edits), 'document')} edited, {verdict} the guardrails.")
    if survey.failures:
        return 2
    return int(bool(found))


def _changed_documents(survey: Survey) -> dict[str, FileChange]:
    project, known = survey.project, set(covered(survey.project))
    changed = {}
    for path in [*survey.change.files, *survey.unknown]:
        is_live = paths.is_markdown(path) and not project.is_history(path) and not project.is_excluded(path)
        if is_live or path in known:
            if path in survey.unknown:
                raise DocCheckError(f"{path}: this clone lacks its old text, so its edits cannot be judged")
            changed[path] = survey.change.files[path]
    # An ignored CLAUDE.local.md is in no commit, which does not make it new.
    added = [path for path in changed if changed[path].old is None]
    for path in project.repo.kept_out_of_git(added):
        del changed[path]
    for old, new in survey.change.renamed.items():
        if old in changed and new in changed and changed[old].old == changed[new].new:
            del changed[old], changed[new]
    return changed


def _edits(survey: Survey, changed: dict[str, FileChange]) -> list[DocumentEdit]:
    """Less what `--fix` would do. A mended passage no longer names the old code, so its old text is what counts."""
    old_texts = {path: change.old for path, change in changed.items() if None not in change}
    passages = []
    if old_texts:
        unedited = survey.project.with_changes(old_texts)
        passages = survey.of(unedited).passages
        selection = Selection(sorted({*old_texts, *unedited.corpus}))
        fixes = Checker.of(unedited).fixes(selection).changes
        for path in old_texts.keys() & fixes.keys():
            changed[path] = _after_fixes(changed[path], fixes[path])
    return [DocumentEdit(path, change, passages) for path, change in changed.items()]


def _after_fixes(change: FileChange, fixed: bytes) -> FileChange:
    """As if the old text had those fixed lines already which the new text has."""
    base, fixed_lines, new = whole_lines(change.old), whole_lines(fixed), whole_lines(change.new)
    if fixed_lines == new:
        return FileChange(fixed, fixed)
    if len(fixed_lines) == len(base):  # so that the passages keep their line numbers
        for removed, added in differences(base, new):
            written = set(new[added.start : added.stop])
            for index in removed:
                if fixed_lines[index] in written:
                    base[index] = fixed_lines[index]
    return FileChange(b"".join(base), change.new)

"""`doc-check guard [REV]`."""

import json

from doc_check.cli.affected import change_parser, open_survey
from doc_check.core import paths
from doc_check.core.text import plural, printable
from doc_check.sync.guardrails import breaches, document_edits

VERSION = 1


def main(arguments: list[str]) -> int:
    parser = change_parser("guard")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options = parser.parse_args(arguments)
    survey = open_survey(options)
    edits = document_edits(survey)
    found = breaches(edits, survey.project)
    if options.format == "json":
        record = {"version": VERSION, "edited": [edit.path for edit in edits], "breaches": [b._asdict() for b in found]}
        print(json.dumps(record, indent=2))
    else:
        folder = survey.project.repo.location.relative(".")
        for breach in found:
            print(printable(str(breach._replace(path=breach.path and paths.relative(breach.path, folder)))))
        verdict = f"past the guardrails in {plural(len(found), 'place')}" if found else "within the guardrails"
        print(f"{plural(len(edits), 'document')} edited, {verdict}." if edits else "No document was edited.")
    return 2 if survey.failures else 1 if found else 0

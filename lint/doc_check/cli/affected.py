"""`doc-check affected [REV]`."""

import argparse

from doc_check.cli.boundary import complain
from doc_check.cli.main import COMMANDS
from doc_check.project.project import Project
from doc_check.repo.location import locate
from doc_check.report.affected import as_json, as_text
from doc_check.report.terminal import show
from doc_check.sync.survey import Survey


def main(arguments: list[str]) -> int:
    parser = change_parser("affected")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options = parser.parse_args(arguments)
    survey = open_survey(options)
    if options.format == "json":
        show(as_json(survey.passages, survey.documents, survey.change.commit, survey.failures))
    else:
        show(as_text(survey.passages, survey.documents, survey.project.repo.location.relative(".")))
    return 2 if survey.failures else 0


def change_parser(command: str) -> argparse.ArgumentParser:
    """The arguments that all commands about a change take."""
    parser = argparse.ArgumentParser(prog=f"doc-check {command}", description=COMMANDS[command], allow_abbrev=False)
    about = "the change runs from this commit to the work tree, new files included (default: HEAD)"
    parser.add_argument("revision", nargs="?", default="HEAD", metavar="REV", help=about)
    parser.add_argument("--config", metavar="FILE", help="use this configuration")
    return parser


def open_survey(options: argparse.Namespace) -> Survey:
    survey = Survey(Project.open(locate(), options.config), options.revision)
    for message in [*survey.notices, *survey.failures]:
        complain("doc-check", message.replace("\n", "\\n"))
    return survey

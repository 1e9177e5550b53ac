"""`doc-check summary [--check | --adopt FILE | --undo]`."""

import argparse

from doc_check.core.config.model import SummarySettings
from doc_check.core.terminal import complain
from doc_check.core.text import plural, printable
from doc_check.edit.summary.adoption import plan_adoption
from doc_check.edit.summary.generate import OPEN, logs, marked, regenerated
from doc_check.edit.writer.recovery import recover
from doc_check.edit.writer.undo import ADOPTIONS
from doc_check.edit.writer.write import write_files
from doc_check.files.location import locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.project.project import Project


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check summary", description=COMMANDS["summary"], allow_abbrev=False)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="write nothing; exit 1 if the summary is out of date")
    add("--adopt", metavar="FILE", help="first move the entries of a hand-kept digest into their logs")
    add("--undo", action="store_true", help="take back the last --adopt")
    options, location = parser.parse_args(arguments), locate()
    if options.undo:
        print(printable(ADOPTIONS.undo(location, None)))
        return 0
    recovery = None
    if not options.check and (recovery := recover(location)):
        complain("doc-check", str(recovery))
    project = Project.open(location)
    if options.adopt is None:
        return _generate(project, options.check)
    digest = project.library.open(location.relative(options.adopt))
    if not (recovery and ADOPTIONS.was_finished_by(recovery, digest.path)):
        changes, said = plan_adoption(project, digest)
        ADOPTIONS.write(project.repo, digest.path, changes)
        print(*map(printable, said), "`doc-check summary --undo` takes all this back.", sep="\n")
    return 0


def _generate(project: Project, only_check: bool) -> int:
    settings = project.config.summary or SummarySettings()
    changes, sources = regenerated(project, settings), logs(project, settings)
    for log in project.documents(sources):
        if not settings.is_index and not marked(log).passages:
            complain("doc-check", printable(f"{log.path} has no `{OPEN}`, so the summary only links to it"))
    if changes and only_check:
        print(printable(f"{settings.output} is out of date; run `doc-check summary`"))
        return 1
    write_files(project.repo, changes, "doc-check summary", sources)
    print(printable(f"{settings.output} is up to date with {plural(len(sources), 'log')}"))
    return 0

"""`doc-check summary [--check] [--adopt FILE]`."""

import argparse
from collections.abc import Iterator

from doc_check.cli.boundary import complain
from doc_check.cli.main import COMMANDS
from doc_check.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.core.text import plural, printable
from doc_check.project.project import Project
from doc_check.repo.location import locate
from doc_check.summary.generate import logs, regenerated
from doc_check.summary.markers import OPEN, marked
from doc_check.summary.takeover import Takeover, take_over
from doc_check.writer.write import write_files


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check summary", description=COMMANDS["summary"], allow_abbrev=False)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing; exit 1 if the summary is out of date")
    mode.add_argument("--adopt", metavar="FILE", help="first move the entries of a hand-kept digest into their logs")
    options = parser.parse_args(arguments)
    project = Project.open(locate())
    if options.adopt is not None:
        return _adopt(project, project.repo.location.relative(options.adopt))
    settings = project.config.summary or SummarySettings()
    changes, sources = regenerated(project, settings), logs(project, settings)
    for log in project.documents(sources):
        if not marked(log).passages:
            complain("doc-check", printable(f"{log.path} has no `{OPEN}`, so the summary only links to it"))
    if changes and options.check:
        print(printable(f"{settings.output} is out of date; run `doc-check summary`"))
        return 1
    write_files(project.repo, changes, "doc-check summary", sources)
    state = "was written from" if changes else "is up to date with"
    print(printable(f"{settings.output} {state} {plural(len(sources), 'log')}"))
    return 0


def _adopt(project: Project, path: str) -> int:
    takeover, git = take_over(project, path), project.repo.git
    new = [path for path in takeover.changes if not project.repo.is_file(path)]
    if git and not git.ignored([path]) and (ignored := git.ignored(new)):
        raise DocCheckError(f"git ignores {ignored[0]}, so entries would leave the repository; see [summary]")
    write_files(project.repo, takeover.changes, "doc-check summary --adopt", [path])
    print(*map(printable, _report(takeover, path, set(new))), sep="\n")
    return 0


def _report(takeover: Takeover, path: str, new: set[str]) -> Iterator[str]:
    entries = "1 entry" if takeover.entries == 1 else f"{takeover.entries:,} entries"
    made = len(new.intersection(takeover.logs))
    yield f"Moved {entries} from {path} into {plural(len(takeover.logs), 'log')} ({made} new)."
    for lines in takeover.unplaced:
        yield f"  {path}:{lines.start}-{lines[-1]} fits no log; the text is kept in {takeover.kept_in}"
    yield from (f"  {note.path}:{note.line} repointed: {note.text}" for note in takeover.repointed)
    yield from (f"  {note.path}:{note.line} left alone: {note.text}" for note in takeover.left)
    yield f"{takeover.settings.output} is generated from now on."

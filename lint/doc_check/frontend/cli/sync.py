"""`doc-check sync [REV] --agent CMD`: the certain fixes, then the agent, then the verdict on what is left."""

import argparse
import math
import sys
from pathlib import Path

from doc_check.agents.runner.agent import DEFAULT_SECONDS, Agent, stoppable
from doc_check.agents.sync.attempt import attempt, prompt_for
from doc_check.agents.sync.edits import DocumentEdit
from doc_check.agents.sync.guardrails import breaches
from doc_check.agents.sync.log import NO_TEXT, AgentLog, editing
from doc_check.agents.sync.survey import Survey
from doc_check.core.errors import DocCheckError
from doc_check.core.terminal import complain
from doc_check.core.text import plural, printable
from doc_check.edit.writer.recovery import recover
from doc_check.edit.writer.splice import edited
from doc_check.edit.writer.write import write_files
from doc_check.files.location import locate
from doc_check.files.revision import FileChange
from doc_check.files.tree import Repo
from doc_check.frontend.cli.affected import change_parser, open_survey
from doc_check.project.project import Project

_TASK = """\
A code change may have made the documentation passages below false. Mend the false claims, and nothing else.

- A claim marked FALSE is known to be wrong: correct it, or delete it if the thing is gone.
- A claim marked CHECK may still be true. Compare it with its hunk, and if it holds, leave it exactly as it is.
"""


def main(arguments: list[str]) -> int:
    parser = change_parser("sync")
    add_agent_options(parser)
    options = parser.parse_args(arguments)
    if not options.agent.strip() and not options.dry_run:
        parser.error("give --agent CMD, or --dry-run")
    location = locate()
    # A killed sync of the first release left such a folder, which may hold the only copy of a file.
    for folder in sorted(Path(location.state_folder).glob("sync-*/before")):
        complain("doc-check", f"an earlier sync was killed; compare the files in {folder} with yours, then delete it")
    if not options.dry_run and (recovery := recover(location)):
        complain("doc-check", str(recovery))
    survey = open_survey(options)
    if survey.failures:
        raise DocCheckError("nothing was changed; mend or exclude the files above")
    if options.dry_run:
        return _sync(survey, options)
    with editing(survey.project), stoppable():
        return _sync(survey, options)


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--agent", metavar="CMD", default="", help="a shell command that reads the prompt on standard input")
    about = "how long an agent may take (default: %(default)s)"
    add("--timeout", type=positive_seconds, default=DEFAULT_SECONDS, metavar="SECONDS", help=about)
    add("--dry-run", action="store_true", help="print the prompt, and change nothing")


def positive_seconds(text: str) -> float:
    """argparse puts this function's name in its complaint."""
    if not 0 < float(text) < math.inf:
        raise ValueError
    return float(text)


def _sync(survey: Survey, options: argparse.Namespace) -> int:
    """After a dry run, standard output holds the prompt alone."""
    repo, log = survey.project.repo, AgentLog(survey.project, "sync", survey.change.commit)
    stream = sys.stderr if options.dry_run else sys.stdout
    if fixes := edited(repo, survey.certain_fixes()):
        edits = []
        for path, fixed in fixes.items():
            edits.append(DocumentEdit(path, FileChange(repo.read(path), fixed), survey.passages))
        survey = survey.of(survey.project.with_changes(fixes))
        print(printable(f"The certain fixes go to {', '.join(fixes)}."), file=stream, flush=True)
        if not options.dry_run:
            write_files(repo, fixes, "doc-check sync")
            log.add_edits("fixed", edits, [])
    affected = len({passage.document.path for passage in survey.passages})
    most = survey.project.config.sync.max_files
    if not affected:
        print("No passage is left to mend, so no agent starts.", file=stream)
        return 0
    if affected > most:
        reason = f"{affected} documents are affected, and `max-files` is {most}"
        print(f"{reason}, so no agent starts. Raise the limit, or sync a smaller change.", file=stream)
        if not options.dry_run:
            log.add("refused", "", NO_TEXT, reason)
        return 1
    prompt = prompt_for(survey.project, _TASK, survey.passages)
    if options.dry_run:
        print(prompt, end="")
        return 0
    kept, found = attempt(survey.project, survey.passages, Agent(options.agent, options.timeout), prompt, log)
    for breach in found:
        print(printable(str(breach)))
    if found:
        print("The agent broke a guardrail, so none of its edits were taken; see `doc-check log`.")
        return 1
    print(f"The agent edited {plural(len(kept), 'document')}; see `doc-check log`.")
    return _verdict(survey, kept, log)


def _verdict(survey: Survey, kept: list[str], log: AgentLog) -> int:
    """On the project as it is after the agent's run."""
    before = survey.project
    now = Project(Repo(locate(before.repo.location.root), store=before.repo.store), before.config)
    # By the user, or by an agent that knows the project's absolute path. We cannot tell which, and so undo neither.
    direct = []
    for document in dict.fromkeys(passage.document for passage in survey.passages):
        change = FileChange(document.data, now.repo.content(document.path))
        if document.path not in kept and change.old != change.new:
            direct.append(DocumentEdit(document.path, change, survey.passages))
            print(f"{printable(document.path)} changed in the project itself meanwhile. That edit is left as it is.")
    faults = [str(breach) for breach in breaches(direct, now)]
    false = [passage for passage in survey.of(now).passages if passage.is_false]
    log.add_edits("left", [], false)
    for passage in false:
        for touch in passage.touches:
            if touch.cause.false:
                faults.append(f"{passage.document.path}:{touch.span.line}: {touch.cause.reason}")
    if not faults:
        print("No affected claim is known to be false.")
        return 0
    print("Still to be mended:")
    for fault in faults:
        print(printable(fault))
    if not kept and any(fault.startswith(".claude/") for fault in faults):
        print("Claude Code may not edit files under .claude/, and must print such edits as the prompt asks.")
    return 1

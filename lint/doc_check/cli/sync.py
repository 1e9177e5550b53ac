"""`doc-check sync [REV] --agent CMD`."""

import sys

from doc_check.cli.affected import change_parser, open_survey
from doc_check.core.errors import DocCheckError
from doc_check.core.text import printable
from doc_check.sync.agent import only_sync
from doc_check.sync.log import NO_TEXT, Log
from doc_check.sync.mend import Agent, Outcome, after_fixes, mend, too_wide
from doc_check.sync.prompt import prompt_for
from doc_check.sync.survey import Survey

_WHAT_NEXT = "so nothing was changed. See `doc-check affected`, then raise the limit or sync a smaller change."


def main(arguments: list[str]) -> int:
    parser = change_parser("sync")
    add = parser.add_argument
    add("--agent", metavar="CMD", default="", help="a shell command that reads the prompt on standard input")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="how long the agent may take (default: 600)")
    add("--dry-run", action="store_true", help="print the prompt, and change nothing")
    options = parser.parse_args(arguments)
    if not options.agent.strip() and not options.dry_run:
        parser.error("give --agent CMD, or --dry-run")
    if not 0 < options.timeout < float("inf"):
        parser.error("--timeout must be a positive number of seconds")
    survey = open_survey(options)
    if survey.failures:
        raise DocCheckError("nothing was changed; mend or exclude the files above")
    if not survey.passages:
        outcome = Outcome(0, ["The change affects no passage, so no agent was started."])
    else:
        outcome = _rehearse(survey) if options.dry_run else _sync(survey, Agent(options.agent, options.timeout))
    # After a dry run, standard output holds the prompt alone.
    for line in outcome.lines:
        print(printable(line), file=sys.stderr if options.dry_run else sys.stdout)
    return outcome.status


def _rehearse(survey: Survey) -> Outcome:
    if reason := too_wide(survey):
        return Outcome(1, [f"{reason}, {_WHAT_NEXT}"])
    fixes, left = after_fixes(survey)
    lines = [f"The certain fixes would be applied to {', '.join(fixes)}."] if fixes else []
    if not left.passages:
        return Outcome(0, [*lines, "Nothing else is affected, so no agent would start."])
    sys.stdout.write(prompt_for(left.passages, survey.project.config.sync))
    return Outcome(0, lines)


def _sync(survey: Survey, agent: Agent) -> Outcome:
    project = survey.project
    log = Log(project.repo, project.config.sync.log, survey.change.commit)
    with only_sync(project.repo.location):
        if reason := too_wide(survey):
            log.add("refused", "", NO_TEXT, reason)
            log.write()
            return Outcome(1, [f"{reason}, {_WHAT_NEXT}"])
        return mend(survey, agent, log)

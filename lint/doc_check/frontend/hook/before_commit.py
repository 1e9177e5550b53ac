"""What the hook holds against a commit: its errors, the claims that it makes false, and a missing audit."""

from argparse import Namespace

from doc_check.agents.sync.survey import Survey
from doc_check.core.errors import DocCheckError
from doc_check.core.text import plural
from doc_check.edit.writer.recovery import interrupted
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.frontend.hook.commits import Commit
from doc_check.frontend.hook.events import Event
from doc_check.frontend.hook.reply import HookReply, advised
from doc_check.frontend.hook.settings import check_options, options_for
from doc_check.frontend.hook.staging import Rehearsal, Staging
from doc_check.project.project import Project

_BLOCKED = "doc-check: the commit is blocked"


def judge_commits(commits: list[Commit], event: Event, given: Namespace) -> HookReply:
    reply = HookReply(event.cwd)
    for commit in commits:
        location = locate(commit.folder)
        if reply.objections or not (location.git or location.git_fault):
            continue
        options = options_for(location, event, given)
        if not options:
            continue
        if half_written := interrupted(location):
            reply.objections.append(f"{_BLOCKED}, because {half_written}.")
        elif doubt := _judge_commit(commit, location, options, reply):
            message = f"cannot tell what this command commits, because {doubt}; a `git commit` on its own is checked"
            reply.failures.append(message)
            reply.notes.append(message)
    return reply


def _judge_commit(commit: Commit, location: Location, options: Namespace, reply: HookReply) -> str:
    """Judge as much of it as can be foreseen, and give the reason if that is not all."""
    if not location.git or not commit.actions:
        return location.git_fault or commit.doubt
    staging = Staging(Checker(location, check_options(location, options)).project, location.git)
    rehearsal = Rehearsal(staging, commit.actions)
    project, difference = staging.snapshot(staging.head)
    _judge_content(project, options, reply)
    if options.require_audit:
        _require_audit(project, options, reply)
    if difference and reply.objections:
        reply.objections.append(f"doc-check: {difference}. If the cure is among them, `git add` it.")
    elif difference and reply.failures:
        reply.failures.append(difference)
    if rehearsal.unseen:
        reply.notes.append(f"checked the commit as it stood before `{rehearsal.unseen}` ran, and cannot tell the rest")
    return commit.doubt or rehearsal.doubt


def _judge_content(project: Project, options: Namespace, reply: HookReply) -> None:
    location, check = project.repo.location, advised("doc-check", options)
    baseline = check_options(location, options).baseline
    errors, made_false = [], []
    try:
        report = Checker.of(project, baseline).report(Selection(all_markdown=options.all))
        errors = [finding for finding in report.findings if finding.severity == "error"]
        survey = Survey(project, "HEAD", baseline)
        shown = {(error.path, error.span, error.rule) for error in errors}
        for finding in survey.made_false:
            if (finding.path, finding.span, finding.rule) not in shown:
                made_false.append(finding)
        reply.failures += report.failures or survey.failures
    except DocCheckError as error:  # what was found before it still blocks
        reply.failures.append(str(error))
    if errors:
        reply.objections.append(f"{_BLOCKED} by {plural(len(errors), 'error')} in the project's documents:")
        reply.list_findings(errors, location, check, check)
    if made_false:
        reply.objections.append(f"{_BLOCKED}, because this change made {plural(len(made_false), 'claim')} false:")
        reply.list_findings(made_false, location, "doc-check affected --check", "doc-check --all")
    if errors or made_false:
        steps = "Run what comes before the commit on its own, mend the documents, stage them, then commit."
        reply.objections.append(f"No part of the command ran. {steps}")


def _require_audit(project: Project, options: Namespace, reply: HookReply) -> None:
    from doc_check.agents.audit.record import has_clean_audit
    from doc_check.agents.runner import READING_AGENT

    if not has_clean_audit(project, options.all):
        audit = f"{advised('doc-check audit', options)} --quick --agent '{READING_AGENT}'"
        reply.objections += [
            f"{_BLOCKED}, because the documents as they are now have no clean audit.",
            f"When they are final, run `{audit}`, or the project's own agent.",
            "Mend what it finds, and run it until it exits 0. Then stage `.doc-check-audit.jsonl`, and commit again.",
        ]

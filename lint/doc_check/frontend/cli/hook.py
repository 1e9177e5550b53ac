"""`doc-check hook`. Most events are none of our business, so each branch imports only what it needs."""

import sys

from doc_check.core.errors import DocCheckError
from doc_check.core.limits import read_bounded
from doc_check.frontend.hook.events import parse_options, read_event

_EVENT_BYTES = 64 << 20  # an event holds the old and the new text of any file that the agent writes


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    if sys.stdin.isatty():
        raise DocCheckError("hook: it reads an event as JSON on standard input; `doc-check init --hook` sets it up")
    event = read_event(read_bounded(sys.stdin.buffer, "standard input", most=_EVENT_BYTES))
    if not event:
        return 0
    if event.command:
        from doc_check.frontend.hook.commits import commits_in

        commits = commits_in(event.command, event.cwd, is_powershell=event.tool == "PowerShell")
        if commits:
            from doc_check.frontend.hook.before_commit import judge_commits

            return judge_commits(commits, event, options).send()
    elif event.tool != "Read":
        from doc_check.frontend.hook.after_edit import judge_edit

        return judge_edit(event, options).send()
    elif options.record_reads:
        from doc_check.files.location import locate
        from doc_check.search.reads import record_read

        record_read(locate(event.cwd), event.file)
    return 0

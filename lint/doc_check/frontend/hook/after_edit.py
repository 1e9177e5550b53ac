"""What the hook holds against an edit: the file's errors, and the warnings that the edit added.

This is the wait that users feel, so whatever a clean edit does not need is imported late.
"""

import os
from argparse import Namespace

from doc_check.core.text import plural
from doc_check.edit.writer import has_journal
from doc_check.engine.checker import Checker
from doc_check.engine.registry import rules_with
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.frontend.hook.events import Event
from doc_check.frontend.hook.reply import HookReply, advised
from doc_check.frontend.hook.settings import check_options, options_for


def judge_edit(event: Event, given: Namespace) -> HookReply:
    reply = HookReply(event.cwd)
    location = _location_of(event)
    path = location.inside(event.file)
    options = options_for(location, event, given)
    if not path or not options:
        return reply
    checker = Checker(location, check_options(location, options))
    if not checker.project.covers(path) and not (options.all and path in checker.project.markdown):
        return reply
    selection = Selection([path], options.all, is_by_user=False)
    report = checker.report(selection)
    reply.failures += report.failures
    if has_journal(location):
        from doc_check.edit.writer.recovery import interrupted

        if half_written := interrupted(location):
            reply.failures.append(half_written)
    shown, warnings = [], []
    for finding in report.findings:
        if finding.path == path and (finding.severity == "error" or finding.rule in rules_with("unseen")):
            shown.append(finding)
        elif finding.path == path:
            warnings.append(finding)
    if warnings and (before := _text_before(event, location, path)):
        from doc_check.agents.sync.comparison import added_findings

        warnings = added_findings(warnings, checker.with_changes({path: before}).report(selection).findings)
    shown += warnings
    if shown:
        problems = plural(len(shown), "problem")
        reply.objections.append(f"doc-check: your edit was saved, but the file has {problems} to mend now:")
        check = advised("doc-check", options)
        if location.memory:
            check = "doc-check --memory"
        reply.list_findings(shown, location, check, check)
    return reply


def _location_of(event: Event) -> Location:
    """The project that holds the file, or whose auto-memory does."""
    if not event.file.startswith(os.path.join(os.path.realpath(event.session), "")):
        from doc_check.loading.memory import with_memory_holding

        location = with_memory_holding(locate(event.session), [event.file])
        if location.memory:
            return location
    return locate(os.path.dirname(event.file), fallback=event.session)


def _text_before(event: Event, location: Location, path: str) -> bytes:
    """As the event tells it, or else as it was committed. Empty for a new file."""
    match event.response:
        case {"originalFile": str(original)}:
            return original.encode("utf-8", "replace")
        case {"type": "create"}:
            return b""
    if not location.git:
        return b""
    return b"".join(location.git.blobs([f"HEAD:{path}"]).values())

"""`doc-check log`."""

import argparse
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from doc_check.agents.sync.log import AUDIT_EVENTS, EDIT_EVENTS, LOCAL_LOG, VERSION, project_log, read_log
from doc_check.core import paths
from doc_check.core.terminal import complain
from doc_check.core.text import plural, printable
from doc_check.files.location import locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.project.project import Project


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check log", description=COMMANDS["log"], allow_abbrev=False)
    add = parser.add_argument
    add("--days", type=int, default=7, metavar="N", help="how far back to look (default: 7)")
    about = f"show this event; may be repeated (default: {', '.join(EDIT_EVENTS)})"
    add("--event", action="append", choices=[*EDIT_EVENTS, "left", *AUDIT_EVENTS], help=about)
    add("--document", metavar="PATH", help="only this file or folder")
    add("--format", choices=["text", "json"], default="text")
    add("--config", metavar="FILE", help="use this configuration")
    options = parser.parse_args(arguments)
    if options.days < 1:
        parser.error("--days must be at least 1")
    project = Project.open(locate(), options.config)
    within = project.repo.location.relative(options.document or project.repo.location.root)
    shown = []
    for time, record in _records(project):
        is_wanted = record.get("event") in (options.event or EDIT_EVENTS)
        is_recent = (datetime.now(UTC) - time).days < options.days
        if is_wanted and is_recent and paths.is_within(str(record.get("document") or ""), within):
            shown.append(record)
            if options.format == "text":
                _print(time, record)
    if options.format == "json":
        print(json.dumps({"version": VERSION, "records": shown}, indent=2))
    else:
        counts = Counter(record["event"] for record in shown)
        totals = [f"{count:,} {event}" for event, count in counts.items()]
        print(f"In the last {plural(options.days, 'day')}: {', '.join(totals) or 'nothing'}.")
    return 0


def _records(project: Project) -> list[tuple[datetime, dict[str, Any]]]:
    """Oldest first. A local record is whole, so it takes the place of its shared copy."""
    records = []
    home: dict[str, Path] = {}
    for file in Path(project.repo.location.state_folder, LOCAL_LOG), project_log(project):
        found, damaged = read_log(file)
        if damaged:
            complain("doc-check", f"{file}: skipped {plural(damaged, 'damaged line')}")
        for time, record in found:
            identity = repr([time, record.get("event"), record.get("document"), record.get("line")])
            first_seen_in = home.setdefault(identity, file)
            if first_seen_in == file:
                records.append((time, record))
    return sorted(records, key=lambda each: each[0])


def _print(time: datetime, record: dict[str, Any]) -> None:
    head = f"{time:%Y-%m-%d %H:%M} {record.get('command', 'sync')} {record['event']}"
    for mark, key in (" ", "document"), (":", "line"), (": ", "reason"):
        if record.get(key):
            head += f"{mark}{record[key]}"
    print(printable(head))
    sides = [("-", record.get("before")), ("+", record.get("after"))]
    if record.get("before") == record.get("after"):
        sides = [("|", record.get("before"))]
    for sign, text in sides:
        for line in str(text or "").splitlines():
            print(f"  {sign} {printable(line)}")

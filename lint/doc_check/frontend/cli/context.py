"""`doc-check context`: what an agent loads and lists, as text or as JSON."""

import argparse
import json
import os
from typing import Any

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.terminal import Styled, show
from doc_check.core.text import plural, printable
from doc_check.files.location import Location, locate
from doc_check.frontend.cli.main import COMMANDS
from doc_check.loading.agents import Agents
from doc_check.loading.memory import with_memory
from doc_check.loading.model import Context, Loader
from doc_check.loading.scope import claude_owner
from doc_check.loading.visible import estimated_tokens
from doc_check.markdown.sections import Section
from doc_check.project.project import Project

_Record = dict[str, Any]
_SHOWN_DESCRIPTION = 70  # characters, so that an entry fits a line; JSON has all of it
_SHARE_TO_OPEN = 0.15  # a section with this share of its file is shown with its subsections


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="doc-check context", description=COMMANDS["context"])
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="where the agent starts (default: here)")
    parser.add_argument("--agent", choices=Agents._fields, default="claude", help="whose view (default: claude)")
    parser.add_argument("--read", metavar="FILE", help="a file that the agent then opens")
    parser.add_argument("--sections", action="store_true", help="show the sections of each file by size")
    parser.add_argument("--memory", action="store_true", help="include the project's auto-memory")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options = parser.parse_args(arguments)
    if not os.path.isdir(options.folder):
        raise DocCheckError(f"{options.folder}: no such folder")
    if options.memory and options.agent != "claude":
        raise DocCheckError(f"--memory is Claude Code's auto-memory, which {options.agent} does not load")
    location = locate(options.folder)
    if options.memory:
        location = with_memory(location)
    project = Project.open(location)
    agent = getattr(project.agents, options.agent)
    folder = location.relative(os.path.realpath(options.folder))
    context = agent.context(folder, options.read and location.relative(options.read))
    for link in project.catalog.coverage.broken_links:
        if agent.name == "claude" and claude_owner(link) in paths.lineage(folder):
            context.skipped[link] = "it is a symlink to nothing in the project, so what it may bring is not counted"
    view = _view(location, agent, context, options.sections)
    if options.format == "json":
        show([json.dumps(view, indent=2), "\n"])
    else:
        show(_as_text(view, context))
    return 0


def _view(location: Location, agent: Loader, context: Context, with_sections: bool) -> _Record:
    files = []
    for file in context.files:
        text = agent.text(file)
        record: _Record = {"path": location.shown(file.path), "loaded": file.moment, "imported_by": file.imported_by}
        record |= {"lines": len(file.document.lines), "tokens": estimated_tokens(text), "text": text}
        if with_sections:
            sections = file.document.top_sections
            while len(sections) == 1 and sections[0].children:  # a title that heads the whole file is passed over
                sections = sections[0].children
            record["sections"] = _by_size(sections, dict(agent.lines(file)))
        files.append(record)
    listings = []
    for entry in agent.list_entries(context):
        if entry.obstacle:
            context.skipped[entry.path] = entry.reason
        else:
            record = {"path": entry.path, "kind": entry.kind, "name": entry.name, "description": entry.description}
            listings.append(record | {"loaded": entry.moment, "tokens": estimated_tokens(entry.line)})
    skipped = [{"path": path, "reason": reason} for path, reason in sorted(context.skipped.items())]
    return {"version": 1, "files": files, "listings": listings, "skipped": skipped, "notices": context.notices}


def _by_size(sections: list[Section], visible: dict[int, str]) -> list[_Record]:
    records: list[_Record] = []
    for section in sections:
        if not section.is_in_container:
            texts = [visible[line] for line in section.lines if line in visible]
            tokens = estimated_tokens("\n".join(texts))
            place = {"title": section.title, "line": section.lines.start, "lines": len(section.lines)}
            records.append(place | {"tokens": tokens, "sections": _by_size(section.children, visible)})
    return sorted(records, key=lambda record: -record["tokens"])


def _as_text(view: _Record, context: Context) -> Styled:
    yield from _arrivals(view, context, "launch", f"At launch in {context.folder or 'the root'}")
    if context.read:
        yield from _arrivals(view, context, "on-read", f"On reading {context.read}")
    for file in view["files"]:
        if file.get("sections"):
            yield f"\nSections of {printable(file['path'])}, largest first\n", "bold"
            yield from _section_lines(file["sections"], max(1, file["tokens"]), "")
    if view["skipped"]:
        yield "\nSkipped\n", "bold"
    for each in view["skipped"]:
        yield from _row(each["path"], each["reason"])
    for notice in view["notices"]:
        yield f"\n{printable(notice)}\n"


def _arrivals(view: _Record, context: Context, moment: str, title: str) -> Styled:
    files = [file for file in view["files"] if file["loaded"] == moment]
    yield f"{printable(title)}: {plural(len(files), 'file')}, {_size(files)}\n", "bold"
    real_paths = {file.path: file.document.path for file in context.files}
    for file in files:
        about = _size([file])
        if (real := real_paths.get(file["path"])) and real != file["path"]:
            about += f", a symlink to {real}"
        if file["imported_by"]:
            about += f", imported by {file['imported_by']}"
        yield from _row(file["path"], about)
    for kind in "skill", "command", "subagent":
        entries = [entry for entry in view["listings"] if (entry["kind"], entry["loaded"]) == (kind, moment)]
        if entries:
            tokens = sum(entry["tokens"] for entry in entries)
            yield f"Listed: {plural(len(entries), kind)}, about {plural(tokens, 'token')}\n", "bold"
        for entry in entries:
            text = " ".join(entry["description"].split()) or "(only its name)"
            if len(text) > _SHOWN_DESCRIPTION:
                text = text[: _SHOWN_DESCRIPTION - 1] + "…"
            yield from _row(entry["name"], text)


def _section_lines(sections: list[_Record], total: int, indent: str) -> Styled:
    for section in sections:
        share = section["tokens"] / total
        name = f"{section['tokens']:>7,} tokens {share:>4.0%}  {indent}{section['title']}"
        yield from _row(name, f"{plural(section['lines'], 'line')} from line {section['line']}")
        if share >= _SHARE_TO_OPEN:
            yield from _section_lines(section["sections"], total, indent + "  ")


def _row(name: str, about: str) -> Styled:
    return [f"  {printable(name)}", (f"  {printable(about)}\n", "dim")]


def _size(files: list[_Record]) -> str:
    lines, tokens = sum(file["lines"] for file in files), sum(file["tokens"] for file in files)
    return f"{plural(lines, 'line')}, about {plural(tokens, 'token')}"

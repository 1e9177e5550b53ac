"""A plan that an agent has drafted. It says only where each section goes."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from doc_check.agents.runner.agent import Agent, ask_agent
from doc_check.agents.runner.answers import read_answer
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.globs import glob_fault
from split_claude_md.destinations import local_route, matches_a_file, new_file, obstacle, refusal_of
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Destination, Plan, Route
from split_claude_md.planner import make_room, send_to_logs, session_entries
from split_claude_md.prompt import prompt_for

_PLACES = ("root", "note", "rule", "history")
_LONGEST_WHEN = 300  # characters


class Choice(NamedTuple):
    line: int
    to: str
    name: str = ""
    when: str = ""
    paths: tuple[str, ...] = ()


class UnsoundError(DocCheckError):
    """An answer that cannot be followed, with the reason in words that its author can act on."""


def asked(original: OriginalFile, agent: Agent) -> list[Choice]:
    """An unsound answer goes back once."""
    prompt = prompt_for(original)
    try:
        return choices_in(original, _reply(agent, prompt), prompt)
    except UnsoundError as error:
        prompt += f"\nYour first answer could not be used: {error}. Give the whole plan again.\n"
    return choices_in(original, _reply(agent, prompt), prompt)


def _reply(agent: Agent, prompt: str) -> str:
    reply = ask_agent(agent, prompt)
    if reply.failure:
        raise DocCheckError(f"the agent {reply.failure}, so nothing was written{reply.hint}")
    return reply.output


def choices_in(original: OriginalFile, output: str, prompt: str) -> list[Choice]:
    answer = read_answer(output, prompt, "sections")
    if answer.items is None or answer.is_damaged:
        raise UnsoundError('it is no valid JSON of the form {"sections": [...]}')
    choices: dict[int, Choice] = {}
    for item in answer.items:
        choice = _choice(original, item)
        if choices.setdefault(choice.line, choice) != choice:
            raise UnsoundError(f"line {choice.line} has two entries")
    named = {choice.name for choice in choices.values() if choice.when}
    named.update(map(paths.bare_name, original.earlier.files))
    for choice in choices.values():
        if choice.to == "note" and choice.name not in named:
            raise UnsoundError(f"the note `{choice.name}` has no `when`")
    return sorted(choices.values())


def _choice(original: OriginalFile, item: object) -> Choice:
    if not isinstance(item, dict) or type(item.get("line")) is not int:
        raise UnsoundError("each entry must be an object with a `line`, which is a whole number")
    line, to = _start_meant(original, item["line"]), item.get("to")
    if to not in _PLACES:
        raise UnsoundError(f"`to` at line {line} must be one of {', '.join(_PLACES)}")
    if to in ("root", "history"):
        return Choice(line, to)
    name, when, globs = item.get("name"), item.get("when") or "", item.get("paths") or []
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w -]{0,59}(?:\.md)?", name):
        raise UnsoundError(f"`name` at line {line} must be a few words with hyphens, and no folder")
    if not isinstance(when, str) or len(when) > _LONGEST_WHEN or not " ".join(when.split()).isprintable():
        raise UnsoundError(f"`when` at line {line} must be one short phrase")
    if not isinstance(globs, list) or not all(map(_is_glob, globs)):
        raise UnsoundError(f"`paths` at line {line} must be a list of globs within the project")
    return Choice(line, to, "-".join(name.removesuffix(".md").lower().split()), when, tuple(globs))


def _start_meant(original: OriginalFile, line: int) -> int:
    """A heading takes its label along. What only looks like one will do too: then the text around it is not parted."""
    if line in original.outline.lines:
        section, start = original.outline.section_at(line), original.outline.piece_at(line).start
        if line in (start, section.head.start):
            return start
        is_block = len(section.pieces) > 1 and any(block.line == line for block in section.blocks)
        if is_block or original.document.line_text(line).startswith("#"):
            return line
    raise UnsoundError(f"line {line} starts no section of the outline, and no block of a long one")


def _is_glob(glob: object) -> bool:
    if not isinstance(glob, str) or not glob.isprintable() or "`" in glob:
        return False
    return bool(glob) and ".." not in glob.split("/") and not glob_fault(glob)


def drafted_plan(original: OriginalFile, choices: list[Choice], route: Route) -> Plan:
    """`route` is the way for what must stay loaded and does not fit."""
    plan = Plan(original, is_lean=True)
    choices = [Choice(0, "root"), *choices]
    starts = [choice.line for choice in choices]
    files: dict[tuple[str, str], list[int]] = defaultdict(list)
    for piece in original.outline.pieces:
        sharing = choices[bisect_right(starts, piece.start) - 1 : bisect_right(starts, piece[-1])]
        if all(choice.to == "root" for choice in sharing):
            continue
        reason = original.why_it_must_load(piece)
        if any(choice.to == "root" for choice in sharing):
            reason = f"it cannot be cut at {sharing[1].line}"
        if reason:
            plan.remarks.append(f"Lines {piece.start}-{piece[-1]} stay in the root: {reason}.")
        else:
            files[sharing[0].to, sharing[0].name] += piece
    for (to, name), lines in files.items():
        namesakes = [choice for choice in choices if choice.name == name]
        when = next((choice.when for choice in namesakes if choice.when), "")
        if to == "history":
            _send_history(plan, lines)
        elif to == "note":
            plan.send(lines, new_file(plan, Route.NOTE, [name])._replace(when=when))
        elif fault := _send_rule(plan, lines, namesakes):
            plan.remarks.append(f"The rule `{name}` stays in the root: {fault}.")
    make_room(plan, route)
    return plan


def _send_history(plan: Plan, lines: list[int]) -> None:
    """Sessions get a log each. Any other record, such as a changelog, is best kept in one piece."""
    original, chosen = plan.original, set(lines)
    send_to_logs(plan, [entry for entry in session_entries(original) if chosen.issuperset(entry.lines)])
    # What opens a log says how to keep it, and stays beside the line on where the entries are.
    for section in set(map(original.outline.section_at, plan.history)):
        for holder in *section.above, section:
            chosen.difference_update(holder.lines)
    if chosen:
        plan.send(chosen, new_file(plan, Route.NOTE, ["history"])._replace(when=original.phrases["when-changes"]))


def _send_rule(plan: Plan, lines: list[int], choices: list[Choice]) -> str | None:
    """Returns why not, if it cannot go."""
    original, repo, globs = plan.original, plan.original.project.repo, []
    for choice in choices:
        globs += [glob.removeprefix("./").lstrip("/") for glob in choice.paths]
    scope = tuple(glob for glob in dict.fromkeys(globs) if matches_a_file(original, glob))
    route = local_route(original)
    if not route:
        return refusal_of(original, Route.RULE) or "only a folder's own instruction file can have rules for some paths"
    if not scope:
        return "its `paths` match no file, so it would never load"
    if route is Route.RULE:
        file = new_file(plan, route, [choices[0].name], len(lines), scope)._replace(when=choices[0].when)
    else:
        common = posixpath.commonpath([re.split(r"[^/]*[*?\[{]", glob)[0] for glob in scope])
        folder = next(filter(repo.is_folder, paths.lineage(paths.join(original.owner, common) or "")), "")
        name, other = ("AGENTS.md", "CLAUDE.md") if original.other_readers else ("CLAUDE.md", "AGENTS.md")
        file = Destination(route, paths.child(folder, name))
        if folder == original.owner or "/." in f"/{folder}":
            return "no subfolder holds all its `paths`, and .claude/rules/ cannot be used"
        if repo.has_entry(f"{folder}/{other}") and file.path not in original.project.loader.everything.seen:
            return f"Claude Code would load only one of {name} and {other} in {folder}/"
        if fault := obstacle(original, route, file.path):
            return f"{file.path} cannot be written: {fault}"
    held = len((repo.text(file.path) or "").splitlines()) + len(plan.files.get(file, []))
    if held + len(lines) + len(file.scope) > original.room:
        return f"{file.path} would be over the line limit"
    plan.send(lines, file)
    return None

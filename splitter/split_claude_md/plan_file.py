"""A plan as TOML, for the user or their agent to edit."""

import hashlib
import json
import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from typing import NoReturn

from doc_check.core.config.table import Table
from doc_check.core.errors import DocCheckError
from doc_check.core.text import printable
from doc_check.loading.scope import rule_owner
from split_claude_md.destinations import ensure_open, matches_a_file, obstacle, summary_settings
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Outline, Segment
from split_claude_md.plan import LOGS, Destination, Plan, Route
from split_claude_md.rewrite import history_entries

VERSION = 3
_KEYS = ("version", "source", "fingerprint", "max-lines", "lean", "root", "file", "history")
_HEADER = """\
# A plan for split-claude-md. Edit it, check it with `split-claude-md --plan FILE`, and add --write to apply it.
#
# A section is named by its heading, and moves whole. Move it to another list, and rename or add files, as you like.
# One that is not listed goes where the heading over it does, or else stays. Part of a section is "Title, lines 10-40".
#
# [root]     stays loaded.
# [history]  goes to logs, which are not loaded.
# [[file]]   has a `kind`, which says when the agent sees it:
#   "note"    only when it follows a line in the root, which starts with `when`, as in "Before a release"
#   "rule"    on reading a file that `paths` matches, or always if there are none; it lies under .claude/rules/
#   "folder"  on reading a file in its folder; it is that folder's CLAUDE.md or AGENTS.md
#   "import"  always, so this saves no context
"""


def plan_text(plan: Plan) -> str:
    original, names = plan.original, section_names(plan.original.outline)

    def table(header: str, values: Mapping[str, object], lines: list[int]) -> str:
        rows = [f"{header}\n{_keys(values)}sections = ["]
        for section, run in plan.stretches(lines):
            name = names[section]
            if run != section.lines:
                name += f", lines {run.start}-{run[-1]}"
            rows.append(f"  {_toml(name)},")
            if run.start not in plan.homes and plan.reasons.get(run.start):
                rows[-1] += f"  # {printable(plan.reasons[run.start])}"
        return "\n".join([*rows, "]\n"])

    top = {"version": VERSION, "source": original.path, "fingerprint": _fingerprint(original)}
    top |= {"max-lines": original.limit, "lean": plan.is_lean}
    tables = [_HEADER, _keys(top)]
    tables += table("[root]", {}, plan.root), table("[history]", {}, plan.history)
    for file, lines in plan.files.items():
        values = {"kind": file.route, "path": file.path, "paths": file.scope, "when": file.when}
        tables.append(table("[[file]]", values, lines))
    return "\n".join(tables)


def section_names(outline: Outline) -> dict[Segment, str]:
    """By its title if that is enough, then with the headings over it, and then with a number."""
    titles = Counter(section.title for section in outline.sections)
    seen: Counter[str] = Counter()
    names = {}
    for section in outline.sections:
        name = section.title or "(no heading)"
        if section.title and titles[section.title] > 1:
            name = " > ".join(each.title for each in outline.lineage(section)) or name
        seen[name] += 1
        if seen[name] > 1:
            name += f" #{seen[name]}"
        names[section] = name
    return names


def section_named(original: OriginalFile, names: dict[Segment, str], name: str) -> Segment:
    """As `section_names` spells it, or as a user would: with its `#` marks, its backticks or other capitals."""

    def key(text: str) -> str:
        return re.sub(r"^#+ |[`*]", "", text).strip().casefold()

    found = []
    for section, spelling in names.items():
        if name == spelling:
            return section
        if key(name) in (key(spelling), key(section.title)):
            found.append(section)
    if not found:
        raise DocCheckError(f'{original.path} has no section "{name}"')
    if len(found) > 1:
        choices = ", ".join(f'"{names[section]}"' for section in found)
        raise DocCheckError(f'"{name}" fits several sections of {original.path}; name one of {choices}')
    return found[0]


def _keys(values: Mapping[str, object]) -> str:
    text = ""
    for key, value in values.items():
        if value not in ("", ()):
            text += f"{key} = {_toml(value)}\n"
    return text


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _fingerprint(original: OriginalFile) -> str:
    """Of the text, so that a checkout with other line endings still fits."""
    return hashlib.sha256(original.document.text.encode()).hexdigest()[:16]


class PlanFile:
    def __init__(self, name: str, data: bytes) -> None:
        try:
            values = tomllib.loads(data.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise DocCheckError(f"{name}: not a plan in TOML: {error}") from None
        self._name = name
        self._version = Table(name, "", values, None).count("version")
        if self._version > VERSION:
            self._refuse(f"plan version {self._version} needs a newer doc-check")
        self._top = Table(name, "", values, _KEYS)
        self.source = self._top.path("source")
        self.limit = self._top.count("max-lines")

    def plan(self, original: OriginalFile) -> Plan:
        is_lean = self._top.values.get("lean", False)
        if not isinstance(is_lean, bool):
            self._top.fail("lean", "must be true or false")
        plan = Plan(original, is_lean)
        lists: dict[Destination | None, tuple[str, ...]] = {}  # None is the root
        lists[None] = self._top.table("root", ["sections"]).strings("sections")
        for table in self._top.tables("file", ["kind", "path", "paths", "when", "sections"]):
            file = self._file(original, table)
            if file.path.lower() in plan.taken:
                self._refuse("two files have the same path")
            plan.taken.add(file.path.lower())
            lists[file] = table.strings("sections")
        lists[LOGS] = self._top.table("history", ["sections", "offered"]).strings("sections")
        if self._version < VERSION:
            self._read_numbers(plan, lists)
        else:
            self._read_headings(plan, lists)
        if not plan.homes:
            self._refuse("it moves nothing")
        if fixed := original.outline.fixed.keys() & plan.homes:
            self._refuse(f"line {min(fixed)} must stay in the root: {original.outline.fixed[min(fixed)]}")
        if plan.history:
            plan.summary = summary_settings(plan, list(history_entries(plan)))
        return plan

    def _read_headings(self, plan: Plan, lists: dict[Destination | None, tuple[str, ...]]) -> None:
        """It still fits after an edit to the file, unless it gives line numbers."""
        original, names = plan.original, section_names(plan.original.outline)
        by_name = {name: section for section, name in names.items()}
        homes: dict[Segment, Destination | None] = {}
        parts = []
        for home, listed in lists.items():
            for name in listed:
                if name not in by_name and (part := re.search(r", lines (\d{1,9})-(\d{1,9})$", name)):
                    parts.append((self._lines(original, name, part), home))
                    continue
                section = by_name.get(name) or section_named(original, names, name)
                if section in homes:
                    self._refuse(f'"{name}" is listed twice')
                homes[section] = home
        for section in original.outline.sections:
            if section.above:
                homes.setdefault(section, homes.get(section.above[-1]))
            if home := homes.get(section):
                plan.send(section.lines, home)
        for lines, home in parts:
            plan.keep(lines)
            if home:
                plan.send(lines, home)
        plan.settle()

    def _read_numbers(self, plan: Plan, lists: dict[Destination | None, tuple[str, ...]]) -> None:
        """Versions 1 and 2 list each line once, but history wins over any other list, and the root may repeat some."""
        original, seen = plan.original, set[int]()
        root: list[int] = []
        repeats: set[int] = set()
        for home, texts in lists.items():
            for text in texts:
                if not (match := re.match(r"(?:repeat )?(\d{1,9})-(\d{1,9})(?:\s|$)", text)):
                    self._refuse(f'"{text}" does not start with a range of lines of {original.path}')
                lines, is_repeat = self._lines(original, text, match), text.startswith("repeat")
                if is_repeat or not home:
                    root += lines
                if is_repeat:
                    repeats.update(lines)
                    continue
                if home is not LOGS and not seen.isdisjoint(lines):
                    self._refuse(f'"{text}" is listed twice, in whole or in part')
                seen.update(lines)
                if home:
                    plan.send(lines, home)
        for line in original.outline.lines:
            if line not in seen and original.document.line_text(line).strip():
                self._refuse(f"it drops line {line}")
        if self._version == 2:
            gone = plan.homes.keys() - repeats
            plan.listed_root = [line for line in dict.fromkeys(root) if line not in gone]

    def _lines(self, original: OriginalFile, text: str, numbers: re.Match[str]) -> range:
        """The proof refuses a cut within a block."""
        if self._top.string("fingerprint") != _fingerprint(original):
            self._refuse(f"{original.path} has changed since the plan numbered its lines; make a new one")
        lines = range(int(numbers[1]), int(numbers[2]) + 1)
        if not lines or lines.start < 1 or lines.stop > original.outline.lines.stop:
            self._refuse(f'"{text}" names no range of lines of {original.path}')
        if not text.startswith("repeat") and not original.outline.uncuttable.isdisjoint([lines.start, lines.stop]):
            self._refuse(f'"{text}" cuts an HTML element, or the block of another tool')
        return lines

    def _file(self, original: OriginalFile, table: Table) -> Destination:
        path = table.path("path")
        usual = Route.IMPORT
        if rule_owner(path) is not None:
            usual = Route.RULE
        kind = table.string("kind", usual)
        if kind not in list(Route):
            table.fail("kind", f"must be one of {', '.join(Route)}")
        file = Destination(Route(kind), path, table.strings("paths"))
        if "when" in table.values:
            file = file._replace(when=table.string("when"))
        ensure_open(original, file.route)
        if fault := obstacle(original, file.route, path):
            self._refuse(f"cannot write {path}: {fault}")
        if file.scope and file.route is not Route.RULE:
            self._refuse(f"{path} has `paths`, which works only under .claude/rules/")
        if file.scope not in ((), original.scope) and not any(matches_a_file(original, glob) for glob in file.scope):
            self._refuse(f"the `paths` of {path} match no file, so it would never load")
        return file

    def _refuse(self, why: str) -> NoReturn:
        raise DocCheckError(f"{self._name}: {why}")

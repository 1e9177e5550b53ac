"""A plan as TOML, for the user to edit."""

import hashlib
import re
import tomllib
from collections.abc import Iterator

import tomli_w

from doc_check.config.table import Table
from doc_check.core.errors import DocCheckError
from doc_check.summary.digest import Digest
from doc_check.summary.takeover import runs
from split_claude_md.destinations import obstacle, summary_settings
from split_claude_md.plan import NewFile, Plan, Section, lines_of
from split_claude_md.source import Source

VERSION = 1
_KEYS = ("version", "source", "fingerprint", "max-lines", "root", "file", "history")
_HEADER = """\
# A plan for split-claude-md. Edit it, then pass it to --plan.
# Each section is "FIRST-LAST title"; only the line numbers count. Move sections between lists, cut one in two at a
# block, or rename and add files. A file under .claude/rules/ may have `paths = ["src/**"]`.
# Lines under `history.sections` stop loading, wherever else they are listed. `history.offered` has no effect.

"""


def plan_text(source: Source, plan: Plan) -> str:
    values = {
        "version": VERSION,
        "source": source.path,
        "fingerprint": _fingerprint(source),
        "max-lines": source.limit,
        "root": {"sections": list(map(str, plan.root))},
        "history": {"sections": list(map(str, plan.history)), "offered": [str(each.section) for each in plan.offers]},
    }
    files = (
        {
            "path": file.path,
            **({"paths": list(file.scope)} if file.scope else {}),
            "sections": list(map(str, file.sections)),
        }
        for file in plan.files
    )
    return _HEADER + "\n".join([tomli_w.dumps(values), *(f"[[file]]\n{tomli_w.dumps(file)}" for file in files)])


class PlanFile:
    def __init__(self, name: str, data: bytes) -> None:
        try:
            values = tomllib.loads(data.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise DocCheckError(f"{name}: not a plan in TOML: {error}") from None
        if (version := Table(name, "", values, None).count("version")) > VERSION:
            raise DocCheckError(f"{name}: plan version {version} needs a newer doc-check")
        self._name = name
        self._top = Table(name, "", values, _KEYS)
        self.source = self._top.path("source")
        self.limit = self._top.count("max-lines")

    def plan(self, source: Source) -> Plan:
        if self._top.string("fingerprint") != _fingerprint(source):
            raise self._refusal(f"{source.path} has changed since the plan was made; make a new one")
        history = self._sections(source, self._top.table("history", ["sections", "offered"]))
        root = self._sections(source, self._top.table("root", ["sections"]))
        files = [self._file(source, table) for table in self._top.tables("file", ["path", "paths", "sections"])]
        if len({file.path.lower() for file in files}) < len(files):
            raise self._refusal("two files have the same path")
        moving = [section for file in files for section in file.sections]
        self._ensure_whole(source, [*root, *moving], history)
        past = set(lines_of(history))
        if fixed := source.outline.fixed & (past | set(lines_of(moving))):
            raise self._refusal(f"line {min(fixed)} is frontmatter or another tool's block, and must stay in the root")
        files = [file._replace(sections=list(_without(file.sections, past))) for file in files]
        files = [file for file in files if file.sections]
        if not files and not history:
            raise self._refusal("it moves nothing")
        digest = Digest(source.project, source.document)
        entries = [entry for section in history for entry in digest.entries(section.lines)]
        settings = summary_settings(source, entries) if history else None
        if isinstance(settings, str):
            raise self._refusal(settings)
        history = [Section(run, source.outline.title_at(run.start)) for run in runs(sorted(past))]
        return Plan(list(_without(root, past)), files, history, settings, [])

    def _file(self, source: Source, table: Table) -> NewFile:
        file = NewFile(table.path("path"), self._sections(source, table), table.strings("paths"))
        if fault := obstacle(source, file.path):
            raise self._refusal(f"cannot write {file.path}: {fault}")
        if file.scope and file.is_imported:
            raise self._refusal(f"{file.path} has `paths`, which works only under .claude/rules/")
        return file

    def _sections(self, source: Source, table: Table) -> list[Section]:
        sections = []
        for text in table.strings("sections"):
            match = re.match(r"(\d{1,9})-(\d{1,9})(?:\s|$)", text)
            if not match or not 0 < int(match[1]) <= int(match[2]) <= len(source.document.lines):
                raise self._refusal(f'"{text}" does not start with a range of lines of {source.path}')
            lines = range(int(match[1]), int(match[2]) + 1)
            for cut in lines.start, lines.stop:
                if not source.outline.can_cut(cut):
                    raise self._refusal(f'"{text}" cuts a block, or an HTML element, before line {cut}')
            sections.append(Section(lines, source.outline.title_at(lines.start)))
        return sections

    def _ensure_whole(self, source: Source, loaded: list[Section], history: list[Section]) -> None:
        seen: set[int] = set()
        for section in loaded:
            if not seen.isdisjoint(section.lines):
                raise self._refusal(f'"{section}" is listed twice, in whole or in part')
            seen.update(section.lines)
        seen.update(lines_of(history))
        for run in runs([line for line in source.outline.top.lines if line not in seen]):
            if any(source.document.line_text(line).strip() for line in run):
                raise self._refusal(f'it drops "{Section(run, source.outline.title_at(run.start))}"')

    def _refusal(self, why: str) -> DocCheckError:
        return DocCheckError(f"{self._name}: {why}")


def _without(sections: list[Section], lines: set[int]) -> Iterator[Section]:
    for section in sections:
        yield from (Section(run, section.title) for run in runs([line for line in section.lines if line not in lines]))


def _fingerprint(source: Source) -> str:
    """Of the text, so that a checkout with other line endings still fits."""
    return hashlib.sha256(source.document.text.encode()).hexdigest()[:16]

"""The sections that have been audited and the findings that stand, which a run adds to and stores again."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from doc_check.agents.privacy import Privacy
from doc_check.core import limits
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Span
from doc_check.core.git import with_line_feeds
from doc_check.core.text import Source
from doc_check.edit.writer.files import PRIVATE, access_like, write_atomically
from doc_check.markdown.document import Document
from doc_check.project import audit_file
from doc_check.project.audit_file import SHARED_FILE, AuditFinding, PlacedFinding, SectionState, fingerprint
from doc_check.project.project import Project
from doc_check.project.suppressions import suppressions_in

LONGEST_SECTION = 12_000  # characters; a longer one is cut between lines, so that any section fits a part
_Entry = SectionState | AuditFinding


class AuditSection(NamedTuple):
    """The unit of an audit: a heading with its text, up to the next heading."""

    document: Document
    lines: range

    @property
    def text(self) -> str:
        return self.document.text_of(self.lines).rstrip()

    @property
    def key(self) -> tuple[str, str]:
        """Its path, and the fingerprint of its text. Suppressing a finding is no change to that."""
        return self.document.path, fingerprint(re.sub(r"<!--\s*doc-check:[^>]*-->", "", self.text))


def sections_of(document: Source) -> Iterator[AuditSection]:
    """Every line with text is in one, unless the file is no document. A bare heading goes with the section below it."""
    if not isinstance(document, Document):
        return
    headings = {section.lines.start for section in document.sections if not section.is_in_container}
    start, size, has_text = 1, 0, False
    for number, line in enumerate(document.lines, 1):
        if (has_text and number in headings) or size > LONGEST_SECTION:
            yield AuditSection(document, range(start, number))
            start, size, has_text = number, 0, False
        size += len(line)
        if line.strip() and number not in headings:
            has_text = True
    last = AuditSection(document, range(start, len(document.lines) + 1))
    if last.text:
        yield last


def audited_of(project: Project, files: list[str]) -> list[str]:
    """History tells what was true once, and the summary's text is audited at its source."""
    if project.config.summary:
        files = [path for path in files if path != project.config.summary.output]
    return [path for path in files if not project.is_history(path)]


class Record:
    """As it fits one snapshot of the project."""

    def __init__(self, project: Project) -> None:
        if project.repo.real(SHARED_FILE) != SHARED_FILE:
            raise DocCheckError(f"cannot store the audit in {SHARED_FILE}: it is a symlink")
        self._project = project
        self.readings: dict[tuple[str, str], set[SectionState]] = defaultdict(set)  # by the section's key
        self._standing: dict[str, list[PlacedFinding]] = defaultdict(list)
        # A sparse checkout says nothing of the files that it leaves out, so their entries stay as they are.
        self._unseen: dict[str, list[_Entry]] = defaultdict(list)
        findings, readings = audit_file.read_stored(project)
        entries: list[_Entry] = [*sorted(readings), *findings]
        for entry in entries:
            if entry.path in project.repo.listing.sparse:
                self._unseen[entry.path].append(entry)
            elif isinstance(entry, SectionState):
                self.readings[entry.key].add(entry)
            else:
                self.add(entry)

    def add(self, finding: AuditFinding) -> tuple[PlacedFinding | None, bool]:
        """The finding that stands for it, and whether that is newly certain. Findings whose quotes overlap are one."""
        new = audit_file.placed(self._project, finding)
        if not new:
            return None, False
        if not new.is_grounded:  # its evidence has changed and its text has not, so someone must look again
            for section in sections_of(new.source):
                if new.spans[0].line in section.lines:
                    self.readings[section.key].clear()
            return None, False
        others = self._standing[new.source.path]
        for index, old in enumerate(others):
            if _overlap(old.spans, new.spans):
                if (finding.is_certain, bool(finding.evidence)) > (old.finding.is_certain, bool(old.finding.evidence)):
                    others[index] = new
                return others[index], finding.is_certain and not old.finding.is_certain
        others.append(new)
        return new, finding.is_certain

    def standing(self, files: Iterable[str]) -> Iterator[PlacedFinding]:
        """Less what the user has suppressed."""
        for path in sorted(files):
            for each in self._standing[path]:
                spans = each.spans
                if isinstance(each.source, Document):
                    for suppression in suppressions_in(each.source):
                        if suppression.rule == "audit":
                            spans = [span for span in spans if span.line not in suppression.lines]
                if spans:
                    yield each._replace(spans=spans)

    def save(self) -> None:
        """Entries that no longer fit the project go. Those that git has come to track move to the shared file."""
        privacy = Privacy(self._project)
        shared: list[_Entry] = []
        local: list[_Entry] = []
        files = {path for path, _ in self.readings} | self._standing.keys() | self._unseen.keys()
        # Not by name: two branches often add documents with like names, and their entries would meet.
        for path in sorted(files, key=fingerprint):
            for entries in self._by_section(path):
                copies = [_shareable(privacy, entry) for entry in entries]
                for entry, copy in zip(entries, copies, strict=True):
                    # Other clones must not take a section for audited while its findings are withheld from them.
                    if isinstance(entry, SectionState) and not all(copies):
                        copy = None
                    if copy:
                        shared.append(copy)
                    if copy != entry:
                        local.append(entry)
        state_folder = self._project.repo.location.make_state_folder()
        write_atomically(Path(state_folder, audit_file.LOCAL_FILE), _serialized(local), PRIVATE)
        self._write_shared(shared)

    def _by_section(self, path: str) -> Iterator[list[_Entry]]:
        yield self._unseen[path]
        left = sorted(self._standing[path], key=lambda each: each.spans)
        for section in sections_of(audit_file.source_of(self._project, path)):
            entries: list[_Entry] = [*sorted(self.readings[section.key])]
            while left and left[0].spans[0].line < section.lines.stop:
                entries.append(left.pop(0).finding)
            yield entries
        yield [each.finding for each in left]

    def _write_shared(self, entries: list[_Entry]) -> None:
        repo, data = self._project.repo, _serialized(entries)
        if len(data) > limits.FILE_BYTES:
            raise DocCheckError(f"cannot store the audit: {SHARED_FILE} would be too large to read; audit fewer files")
        before = repo.read_if_present(SHARED_FILE) or _serialized([])
        if with_line_feeds(before) == data:
            return
        quoted = set()
        for entry in entries:
            if isinstance(entry, AuditFinding):
                quoted.add(entry.path)
                quoted.update(path for path, quote in entry.evidence if quote)
        write_atomically(Path(repo.location.root, SHARED_FILE), data, access_like(repo.location, quoted))
        # Both branches of a merge may make the file, or audit one section. Unless the user has chosen, keep both sides.
        if repo.git and repo.git.run("check-attr", "merge", "--", SHARED_FILE).endswith(b": unspecified\n"):
            attributes = Path(repo.git.common_directory, "info", "attributes")
            attributes.parent.mkdir(exist_ok=True)
            with attributes.open("ab") as file:
                file.write(f"\n/{SHARED_FILE} merge=union\n".encode())


def _overlap(spans: list[Span], others: list[Span]) -> bool:
    for one, other in product(spans, others):
        latest_start = max(one[:2], other[:2])
        if latest_start < one[2:] and latest_start < other[2:]:
            return True
    return False


def has_clean_audit(project: Project, all_markdown: bool) -> bool:
    """Whether all the text has been audited, and no certain finding stands. A change to code alone does not count."""
    record = Record(project)
    files = project.markdown if all_markdown else project.corpus
    live = audited_of(project, files)
    if any(each.finding.is_certain for each in record.standing(live)):
        return False
    for document in project.documents(live):
        if not all(record.readings[section.key] for section in sections_of(document)):
            return _passed_in_first_form(project, files)
    return True


def _passed_in_first_form(project: Project, files: list[str]) -> bool:
    """An earlier release kept a hash of all the documents for each clean audit."""
    texts = "".join(json.dumps([path, project.repo.text(path)]) for path in files)
    try:
        record = json.loads(Path(project.repo.location.state_folder, "audit.json").read_bytes())
        return bool(record["version"] == 1 and hashlib.sha256(texts.encode()).hexdigest() in record["clean"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _shareable(privacy: Privacy, entry: _Entry) -> _Entry | None:
    """The entry as it may be committed, if it may."""
    if isinstance(entry, SectionState):
        if all(privacy.tracks(path) for path in (entry.path, *entry.cites)):
            return entry
        return None
    for path, quote in (entry.path, entry.quote), *entry.evidence:
        if quote is None and privacy.redacted(path) != path:
            return None
        if quote is not None and not privacy.tracks(path, quote):
            return None
    return entry._replace(problem=privacy.redacted(entry.problem))


def _serialized(entries: list[_Entry]) -> bytes:
    """A blank line parts them, since git cannot merge changes to lines that touch."""
    lines = [json.dumps({"version": audit_file.VERSION, "written by": "doc-check audit"})]
    for entry in entries:
        fields = entry._asdict()
        if isinstance(entry, AuditFinding):
            fields["evidence"] = [{"path": path, "quote": quote} for path, quote in entry.evidence]
        lines.append(json.dumps(fields, ensure_ascii=False))
    return ("\n\n".join(lines) + "\n").encode("utf-8", "backslashreplace")

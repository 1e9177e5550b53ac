"""A record of the findings that a project already had, so that only new ones fail."""

import json
from collections import Counter
from typing import Any, NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import FILE_START, Finding, Report, by_place
from doc_check.core.text import plural
from doc_check.engine.registry import rules_with

VERSION = 2  # it adds `size` to the entries of version 1
_READABLE_VERSIONS = (1, 2)


class FindingKey(NamedTuple):
    """What identifies a finding while the lines around it move."""

    path: str
    rule: str
    subject: str


def baseline_bytes(findings: list[Finding]) -> bytes:
    entries: dict[FindingKey, dict[str, Any]] = {}
    for key, finding in zip(keys_of(findings), findings, strict=True):
        entry = entries.setdefault(key, {**key._asdict(), "count": 0})
        entry["count"] += 1
        if finding.size is not None:
            entry["size"] = max(finding.size, entry.get("size", 0))
    record = {"version": VERSION, "entries": [entries[key] for key in sorted(entries)]}
    return f"{json.dumps(record, indent=2, ensure_ascii=False)}\n".encode("utf-8", "backslashreplace")


def is_baseline(data: bytes) -> bool:
    try:
        Baseline("", data)
    except DocCheckError:
        return False
    return True


class Baseline:
    def __init__(self, name: str, data: bytes) -> None:
        self._name = name
        self._counts: Counter[FindingKey] = Counter()
        self._ceilings: dict[FindingKey, int] = {}
        try:
            record = json.loads(data)
            if record["version"] not in _READABLE_VERSIONS:
                raise DocCheckError(f"{name}: baseline version {record['version']!r} needs a newer doc-check")
            for entry in record["entries"]:
                key = FindingKey(str(entry["path"]), str(entry["rule"]), str(entry["subject"]))
                self._counts[key] += entry["count"]
                if "size" in entry:
                    self._ceilings[key] = int(entry["size"])
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise DocCheckError(f"{name}: not a doc-check baseline ({type(error).__name__}: {error})") from None

    def applied(self, report: Report, whole_project: bool) -> Report:
        """Drop the findings that the baseline holds, and report its entries whose finding is gone."""
        left = self._counts.copy()
        shown = []
        lacks_sizes = False
        for key, finding in zip(keys_of(report.findings), report.findings, strict=True):
            if left[key] <= 0:
                shown.append(finding)
                continue
            left[key] -= 1
            if finding.size is None:
                continue
            if key not in self._ceilings:
                lacks_sizes = True
            elif finding.size > self._ceilings[key]:
                growth = f"it has grown from the {self._ceilings[key]:,} that the baseline allows"
                shown.append(finding._replace(message=f"{finding.message}; {growth}"))
        hidden = len(report.findings) - len(shown)
        shown += self._unused(sorted(+left), report, whole_project)
        notices = list(report.notices)
        if hidden:
            notices.append(f"{plural(hidden, 'known finding')} hidden by {self._name}")
        if lacks_sizes:
            notices.append(f"{self._name} records no sizes, so a file that is too long can grow; write it again")
        return report._replace(findings=sorted(shown, key=by_place), notices=notices)

    def _unused(self, entries: list[FindingKey], report: Report, whole_project: bool) -> list[Finding]:
        checked, ran = set(report.files), {count.rule for count in report.counts}
        reporters = sorted(ran & rules_with("silencers"))
        cure = "Run `doc-check --write-baseline` again, so that the finding cannot come back unseen."
        findings = []
        for path, rule, subject in entries:
            if reporters and rule in ran and (whole_project or path in checked):
                what = f"{rule} finding in `{path}`"
                if subject:
                    what += f" (`{subject}`)"
                message = f"the baseline holds a {what} that is gone"
                findings.append(Finding(self._name, FILE_START, reporters[0], "warning", message, cure))
        return findings


def keys_of(findings: list[Finding]) -> list[FindingKey]:
    about_the_file = rules_with("whole-file")
    keys = []
    for finding in findings:
        if finding.rule in about_the_file:
            keys.append(FindingKey(finding.path, finding.rule, ""))
        else:
            keys.append(FindingKey(finding.path, finding.rule, finding.subject))
    return keys

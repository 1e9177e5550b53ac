"""A record of the findings that a project already had, so that only new ones fail."""

import json
from collections import Counter

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import FILE_START, Finding, Report
from doc_check.core.text import plural
from doc_check.engine.selection import Selection
from doc_check.project.project import Project

VERSION = 1
_FIELDS = ("path", "rule", "subject")
# These mark whichever line passes a limit, and that line's text changes with every edit above it.
_ABOUT_THE_FILE = {"line-limit", "context-budget", "truncated-file", "stale-summary"}
_Key = tuple[str, ...]


def baseline_bytes(findings: list[Finding]) -> bytes:
    counts = Counter(map(_key, findings))
    entries = [{**dict(zip(_FIELDS, key, strict=True)), "count": count} for key, count in sorted(counts.items())]
    text = json.dumps({"version": VERSION, "entries": entries}, indent=2, ensure_ascii=False)
    return f"{text}\n".encode("utf-8", "backslashreplace")


def apply_baseline(project: Project, selection: Selection, report: Report, file: str | None = None) -> Report:
    """Apply the baseline `file`, or else the configured one, if there is one."""
    if file:
        name, data = project.repo.location.read_argument(file)
    elif project.config.baseline:
        name, data = project.config.baseline, project.repo.read(project.config.baseline)
    else:
        return report
    return _without_baseline(report, name, data, selection.is_whole_project)


def _without_baseline(report: Report, name: str, data: bytes, whole_project: bool) -> Report:
    """Drop the findings that the baseline holds, and report its entries whose finding is gone."""
    allowed = _parse(name, data)
    fresh = []
    for finding in report.findings:
        if allowed[_key(finding)] > 0:
            allowed[_key(finding)] -= 1
        else:
            fresh.append(finding)
    hidden = len(report.findings) - len(fresh)
    checked, rules = set(report.files), {count.rule for count in report.counts}
    for path, rule, subject in sorted(+allowed):
        if rule in rules and (whole_project or path in checked):
            what = f"{rule} finding in `{path}`" + (f" (`{subject}`)" if subject else "")
            message = f"the baseline holds a {what} that is gone"
            cure = "Run `doc-check --write-baseline` again, so that the finding cannot come back unseen."
            fresh.append(Finding(name, FILE_START, "unused-suppression", "warning", message, cure))
    notices = [f"{plural(hidden, 'known finding')} hidden by {name}"] if hidden else []
    return report._replace(findings=sorted(fresh, key=lambda each: each[:5]), notices=[*report.notices, *notices])


def _key(finding: Finding) -> _Key:
    return finding.path, finding.rule, "" if finding.rule in _ABOUT_THE_FILE else finding.subject


def _parse(name: str, data: bytes) -> Counter[_Key]:
    allowed: Counter[_Key] = Counter()
    try:
        record = json.loads(data)
        if record["version"] != VERSION:
            raise DocCheckError(f"{name}: baseline version {record['version']!r} needs a newer doc-check")
        for entry in record["entries"]:
            allowed[tuple(str(entry[field]) for field in _FIELDS)] += entry["count"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DocCheckError(f"{name}: not a doc-check baseline ({type(error).__name__}: {error})") from None
    return allowed

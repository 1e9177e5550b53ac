"""The formats of a report."""

import json
import os
import random
import sys
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

from doc_check.core.findings import Edit, Finding, Related, Report, Span
from doc_check.core.terminal import plain
from doc_check.frontend.report import sarif
from doc_check.frontend.report.formats import render
from integrations.clients import require, with_rename

HOSTILE = "a\n::stop-commands::x\r##[error]y %0A \x1b[2J {0} [click](https://example.invalid)"


def report_of(*findings, failures=()):
    return Report([], list(findings), [], [], list(failures))


@pytest.fixture(scope="module")
def validate():
    schema = Path(sys.prefix, "share/sarif-2.1.0.json")
    require(schema.exists(), "the SARIF schema")
    validator = jsonschema.Draft4Validator(json.loads(schema.read_bytes()))

    def only_run(text):
        validator.validate(log := json.loads(text))
        assert not validator.is_valid(log | {"version": "2.0"})
        return log["runs"][0]

    return only_run


def test_text_marks_the_span_in_its_part_of_a_long_line_and_names_related_places():
    line, related = "x" * 60 + "안내 a.md" + "y" * 60, (Related("docs/b.md", Span(1, 2, 1, 3), "here"),)
    finding = Finding("a.md", Span(7, 64, 7, 68), "rule", "error", "gone", source_line=line, related=related)
    assert plain(render(report_of(finding), "docs", "text", quiet=True)).splitlines() == [
        "../a.md:7:64: error[rule] gone",
        f"  7 | ...{'x' * 47}안내 a.md{'y' * 50}...",
        f"    | {' ' * 55}^^^^",
        "    > b.md:1:2: here",
        "",
    ]


def test_annotations_name_files_from_the_root(sandbox):
    with_rename(sandbox, {"CLAUDE.md": "See `src/old.py`.\n"})
    done = sandbox.run("doc-check", "--format", "github", cwd="src")
    place = "file=CLAUDE.md,line=1,endLine=1,col=6,endColumn=16"
    assert done.stdout.startswith(f"::error title=doc-check (broken-reference),{place}::CLAUDE.md:1:6: `src/old.py`")
    assert done.returncode == 1


def test_no_text_can_start_a_workflow_command():
    finding = Finding("a,line=9::b%\n.md", Span(1, 2, 3, 4), "rule", "warning", HOSTILE, HOSTILE)
    (line,) = "".join(render(report_of(finding), "", "github", quiet=True)).splitlines()
    _, properties, message = line.split("::", 2)
    assert properties == "warning title=doc-check (rule),file=a%2Cline=9%3A%3Ab%25\\n.md,line=1,endLine=3"
    assert "##[" not in message
    assert "\x1b" not in message
    assert (message.count("%0A"), message.count("%250A")) == (1, 2)


def test_nor_can_text_on_standard_error(sandbox):
    os.symlink("##[error]x.md", sandbox.root / "##[error]x.md")
    done = sandbox.run("doc-check", "--all", "--format", "github")
    assert "x.md" in done.stderr
    assert "##[" not in done.stdout + done.stderr
    done = sandbox.write({".doc-check.toml": '"a\\n ::error::x" = 1\n'}).run("doc-check", "--format", "github")
    assert [line.lstrip().startswith("::") for line in done.stderr.splitlines() if "error" in line] == [False]


def test_sarif_of_a_real_run(sandbox, validate):
    with_rename(sandbox, {".claude/my 메모.md": "😀 `src/old.py`\n"})
    done = sandbox.run("doc-check", "--format", "sarif", "--stats", cwd="src")
    run = validate(done.stdout)
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "broken-reference"
    assert place["artifactLocation"]["uri"].isascii()
    assert unquote(place["artifactLocation"]["uri"]) == ".claude/my 메모.md"
    assert (run["columnKind"], place["region"]["startColumn"]) == ("unicodeCodePoints", 4)
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement == {"deletedRegion": place["region"], "insertedContent": {"text": "src/new.py"}}
    assert done.returncode == 1


def test_sarif_keeps_text_as_text(validate):
    whole_file = (Edit("a.md", None, "new"),)
    finding = Finding("c:d\udcff.md", Span(1, 1, 1, 1), "line-limit", "error", HOSTILE, edits=whole_file)
    (result,) = validate(sarif.as_sarif(report_of(finding)))["results"]
    assert result["message"]["text"].endswith(r"{{0}} \[click\](https://example.invalid)")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "c%3Ad%FF.md"
    assert "fixes" not in result


@pytest.mark.parametrize("failures", [[], ["cannot check a.md"]])
def test_sarif_says_whether_every_file_was_checked(validate, failures):
    (invocation,) = validate(sarif.as_sarif(report_of(failures=failures)))["invocations"]
    assert invocation["executionSuccessful"] == (not failures)
    assert [note["message"]["text"] for note in invocation["toolExecutionNotifications"]] == failures


def capped(capsys, *findings):
    """The results, and the notices, which standard error must give too."""
    run = json.loads(sarif.as_sarif(report_of(*findings)))["runs"][0]
    notices = [each["message"]["text"] for each in run["invocations"][0]["toolExecutionNotifications"]]
    assert capsys.readouterr().err.splitlines() == [f"doc-check: {notice}" for notice in notices]
    return run["results"], notices


def test_sarif_holds_as_many_results_as_github_accepts_and_keeps_the_errors(capsys, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 25)
    warning = Finding("a.md", Span(1, 1, 1, 2), "rule", "warning", "text")
    results, [notice] = capped(capsys, *[warning] * 25, warning._replace(severity="error"))
    assert (len(results), results[0]["level"]) == (25, "error")
    assert "25 of the 26 findings" in notice


@pytest.mark.parametrize(("places", "cuts"), [(999, 0), (1000, 1)])
def test_a_result_has_at_most_a_thousand_locations(capsys, places, cuts):
    span = Span(1, 1, 1, 2)
    finding = Finding("a.md", span, "rule", "error", "text", related=(Related("b.md", span, "here"),) * places)
    [result], notices = capped(capsys, finding)
    assert (len(result["locations"] + result["relatedLocations"]), len(notices)) == (1000, cuts)


def test_sarif_is_cut_to_the_size_that_github_accepts(capsys, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_COMPRESSED_BYTES", 100_000)
    noise = random.Random(1).randbytes
    findings = [Finding("a.md", Span(1, 1, 1, 2), "rule", "error", noise(10_000).hex()) for _ in range(16)]
    results, [notice] = capped(capsys, *findings)
    assert 3 < len(results) < 10
    assert f"{len(results)} of the 16 findings" in notice

"""The list of findings on a GitHub job's page."""

import pyromark

from doc_check.core.findings import FILE_START, Finding, Report
from doc_check.frontend.report.formats import step_summary
from support import bullets


def report_of(messages):
    return Report(["a.md"], [Finding("a.md", FILE_START, "rule", "error", text) for text in messages], [], [], [])


def test_every_finding_is_added_to_what_the_step_wrote(sandbox, tmp_path):
    page = tmp_path / "summary.md"
    page.write_text("Earlier.\n")
    sandbox.write({"CLAUDE.md": bullets(25, "- [a](gone{n}.md)")})
    assert sandbox.run("doc-check", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(page)}).returncode == 1
    assert page.read_text().startswith("Earlier.\n### doc-check\n\n```text\nChecked 1 file: 25 errors")
    assert page.read_text().count("error[broken-reference]") == 25


def test_text_from_a_document_cannot_leave_the_fence():
    html = pyromark.html(step_summary(report_of(["\n````\n<img src=x> [a](b)", "`````"])))
    assert (html.count("<pre>"), "<img" in html, "<a " in html) == (1, False, False)


def test_a_list_is_cut_only_where_github_would_drop_it():
    line = "x" * (1000 - len("a.md:1:1: error[rule] \n"))
    assert "has the rest" not in step_summary(report_of([line] * 1000))
    cut = step_summary(report_of([line] * 2000))
    assert "The step's log has the rest" in cut
    assert len(cut.encode()) < 1 << 20

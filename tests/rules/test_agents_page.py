import pytest


@pytest.mark.parametrize(
    ("title", "rules"), [("Agent architecture", set()), ("Agent instructions", {"unloaded-file", "truncated-file"})]
)
def test_a_manuals_page_about_agents_instructs_none(sandbox, title, rules):
    sandbox.write({"CLAUDE.md": "x\n", "docs/AGENTS.md": f"# {title}\n\n" + "Some words here. " * 2000 + "\n"})
    assert {finding.rule for finding in sandbox.findings()} & {"unloaded-file", "truncated-file"} == rules

"""The public API, as docs/extending.md shows it."""

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.engine import registry
from support import CHECKOUT, Sandbox

DOCUMENTED_RULE = (CHECKOUT / "docs/extending.md").read_text().split("```python\n")[1].split("```")[0]


def run_with_plugin(sandbox, source):
    site = Sandbox(sandbox.root.parent / "site", git=False).write(
        {
            "team_rules.py": source,
            "team_rules-1.dist-info/METADATA": "Name: team-rules\nVersion: 1\n",
            "team_rules-1.dist-info/entry_points.txt": "[doc_check.rules]\nteam = team_rules:RULE\n",
        }
    )
    sandbox.write({"CLAUDE.md": "# Shop\n\n## Misc\n"})
    return sandbox.run("doc-check", "--format", "concise", env={"PYTHONPATH": str(site.root)})


def test_an_installed_rule_runs(sandbox):
    assert run_with_plugin(sandbox, DOCUMENTED_RULE).stdout.startswith("CLAUDE.md:3:1: warning[vague-heading]")


def test_a_rule_that_crashes_is_never_green(sandbox):
    done = run_with_plugin(sandbox, DOCUMENTED_RULE.replace("heading.title", "heading.missing"))
    assert (done.returncode, "the rule vague-heading crashed" in done.stderr) == (2, True)


def test_finding_no_rules_is_fatal(monkeypatch):
    monkeypatch.setattr(registry, "entry_points", lambda group: [])
    with pytest.raises(DocCheckError, match="no rules are installed"):
        registry.installed_rules.__wrapped__()

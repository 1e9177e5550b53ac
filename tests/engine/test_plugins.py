"""The public API, as docs/extending.md shows it."""

import json
import re
import time

import pytest

from doc_check.api import Rule
from doc_check.core.errors import DocCheckError
from doc_check.engine import registry
from integrations.clients import program
from integrations.lsp_client import Client
from support import CHECKOUT, Sandbox

VAGUE_HEADING, REPEATED_PARAGRAPH, GONE_TICKET = re.findall(
    r"```python\n(.*?)```", (CHECKOUT / "docs/extending.md").read_text(), re.S
)
PARAGRAPH = "Each release is cut from the stable branch, and tagged by hand.\n"
TWO_COPIES = {".claude/release.md": f"# Release\n\n{PARAGRAPH}", "CLAUDE.md": f"# Shop\n\nIntro.\n\n{PARAGRAPH}"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install_source(source):
        site = Sandbox(tmp_path / "site", git=False).write(
            {
                "team_rules.py": source,
                "team_rules-1.dist-info/METADATA": "Name: team-rules\nVersion: 1\n",
                "team_rules-1.dist-info/entry_points.txt": "[doc_check.rules]\nteam = team_rules:RULE\n",
            }
        )
        monkeypatch.setenv("PYTHONPATH", str(site.root))

    return install_source


def findings(sandbox, *arguments):
    found = json.loads(sandbox.run("doc-check", "--format", "json", *arguments).stdout)["findings"]
    return [finding for finding in found if finding["rule"] == "repeated-paragraph"]


def test_an_installed_rule_runs(sandbox, install):
    install(VAGUE_HEADING)
    done = sandbox.write({"CLAUDE.md": "# Shop\n\n## Misc\n"}).run("doc-check", "--format", "concise")
    assert done.stdout.startswith("CLAUDE.md:3:1: warning[vague-heading]")


def test_a_kind_of_claim_is_dated_cached_and_read_again_when_its_code_changes(sandbox, install):
    def reported():
        time.sleep(0.03)  # files that are younger than a clock tick are not remembered
        return re.findall(r"gone-ticket\] `(.*?)`", sandbox.start("doc-check", "--format", "concise").stdout)

    install(GONE_TICKET)
    sandbox.commit({"CLAUDE.md": "See SHOP-1, SHOP-2 and CART-1.\n", "TICKETS.txt": "SHOP-1 CART-1\n"})
    assert reported() == []
    sandbox.write({"TICKETS.txt": ""})
    assert reported() == ["SHOP-1"]
    install(GONE_TICKET.replace("SHOP-", "(?:CART)-"))
    assert reported() == ["CART-1"]


def test_a_rule_about_two_files_gives_one_finding_to_every_front_end(sandbox, install):
    install(REPEATED_PARAGRAPH)
    sandbox.commit({**TWO_COPIES, "CLAUDE.md": "# Shop\n"}).write(TWO_COPIES)
    [finding] = findings(sandbox)
    assert (finding["path"], finding["line"], finding["column"]) == ("CLAUDE.md", 5, 1)
    assert [(each["path"], each["line"]) for each in finding["related"]] == [(".claude/release.md", 3)]
    assert findings(sandbox, "CLAUDE.md") == findings(sandbox) == [finding]  # the last is from the cache
    assert findings(sandbox, ".claude/release.md") == []

    edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "CLAUDE.md"}}
    hook = sandbox.run("doc-check", "hook", stdin=json.dumps(edit))
    assert hook.returncode == 2
    assert f"CLAUDE.md:5:1: warning[repeated-paragraph] {finding['message']}" in hook.stderr


def test_the_second_place_is_shown_in_each_format_and_in_the_editor(sandbox, install):
    install(REPEATED_PARAGRAPH)
    sandbox.write(TWO_COPIES)
    for form in "text", "github":
        assert ".claude/release.md:3:1: the first copy" in sandbox.run("doc-check", "--format", form).stdout
    [result] = json.loads(sandbox.run("doc-check", "--format", "sarif").stdout)["runs"][0]["results"]
    place = result["relatedLocations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (".claude/release.md", 3)
    with Client(program("doc-check"), sandbox.root) as client:
        client.open("CLAUDE.md")
        [other] = client.diagnostics("CLAUDE.md")[0]["relatedInformation"]
    assert other["location"]["uri"] == client.uri(".claude/release.md")
    assert (other["location"]["range"]["start"]["line"], other["message"]) == (2, "the first copy")


@pytest.mark.parametrize(
    ("settings", "severities"),
    [("min-words = 12", ["warning"]), ("min-words = 13", []), ('level = "error"', ["error"]), ('level = "off"', [])],
)
def test_a_rule_takes_options(sandbox, install, settings, severities):
    install(REPEATED_PARAGRAPH)
    sandbox.write({**TWO_COPIES, ".doc-check.toml": f"[rules.repeated-paragraph]\n{settings}\n"})
    assert [finding["severity"] for finding in findings(sandbox)] == severities


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ("min-word = 3", "unknown key `min-word`; the nearest is `min-words`"),
        ("min-words = true", "`rules.repeated-paragraph.min-words` must be a whole number"),
        ('level = "info"', "`rules.repeated-paragraph` must have the level"),
    ],
)
def test_a_bad_option_is_named(sandbox, install, settings, says):
    install(REPEATED_PARAGRAPH)
    done = sandbox.write({**TWO_COPIES, ".doc-check.toml": f"[rules.repeated-paragraph]\n{settings}\n"}).run(
        "doc-check"
    )
    assert (done.returncode, f".doc-check.toml: {says}" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("right", "wrong", "says"),
    [
        ("heading.title", "heading.missing", "the rule vague-heading crashed"),
        ('"warning"', '"info"', "team_rules:RULE: the severity of `vague-heading` is 'info'"),
        ('"Name the topic."', 'severity="info"', "the rule vague-heading gave the severity 'info'"),
        ("yield run.finding(", "yield (", "the rule vague-heading gave a tuple"),
        ('"vague-heading"', '"line-limit"', "the name `line-limit` is taken"),
    ],
)
def test_a_faulty_rule_is_never_green(sandbox, install, right, wrong, says):
    install(VAGUE_HEADING.replace(right, wrong))
    done = sandbox.write({"CLAUDE.md": "# Shop\n\n## Misc\n"}).run("doc-check")
    assert (done.returncode, says in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"name": ""}, "cannot be a rule's name"),
        ({"name": "a,b"}, "cannot be a rule's name"),
        ({"manual": 3}, "is not text"),
        ({"check": None}, "is not a function"),
        ({"traits": "claim"}, "are not a list"),
        ({"traits": ["clam"]}, "the nearest is `claim`"),
        ({"options": ["a"]}, "are not a mapping"),
        ({"options": {"level": 1}}, "cannot have an option named `level`"),
        ({"options": {"a": None}}, "must be a bool, int, float, str or list"),
    ],
)
def test_each_part_of_a_registration_is_checked(change, says):
    sound = Rule("team_Rule.1", "error", None, list, {"a": []}, ["claim"])
    assert registry.registration_fault(sound) is None
    assert says in registry.registration_fault(sound._replace(**change))


def test_a_function_is_not_a_rule():
    assert registry.registration_fault(lambda run: []) == "it gives a function, not a Rule or a list of them"


def test_finding_no_rules_is_fatal(monkeypatch):
    monkeypatch.setattr("importlib.metadata.entry_points", lambda group: [])
    monkeypatch.setattr(registry, "_installed", {})
    with pytest.raises(DocCheckError, match="no rules are installed"):
        registry.installed_rules()

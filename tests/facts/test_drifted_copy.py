import pytest

from support import bullets

RULE, RULES = "drifted-copy", bullets(12)
BRANCH = "- Releases are cut from the {} branch.\n"


def said(sandbox, ours, theirs, names=("CLAUDE.md", "AGENTS.md")):
    found = sandbox.write(dict(zip(names, (ours, theirs), strict=True))).findings(RULE)
    return [f"{each.path}:{each.span.line} {each.message}" for each in found]


def test_twins_that_differ_show_both_wordings(sandbox):
    found = said(sandbox, RULES + BRANCH.format("stable"), RULES + BRANCH.format("main"))
    assert found == ['AGENTS.md:13 in its place, `CLAUDE.md:13` has "Releases are cut from the stable branch."']
    [finding] = sandbox.findings(RULE, ["AGENTS.md"])
    assert (finding.subject, finding.related[0].path) == ("main", "CLAUDE.md")


def test_a_statement_that_only_lost_words_is_marked_whole(sandbox):
    said(sandbox, RULES + "- Never rebase a branch.\n", RULES + "- Rebase a branch.\n")
    assert [finding.subject for finding in sandbox.findings(RULE)] == ["Rebase a branch."]


def test_a_rule_that_one_twin_lacks(sandbox):
    assert said(sandbox, RULES + "- Sign each tag.\n", "- Use tabs.\n" + RULES) == [
        "AGENTS.md:1 its twin `CLAUDE.md` lacks this",
        "CLAUDE.md:13 its twin `AGENTS.md` lacks this",
    ]


def test_rules_of_one_name_are_twins(sandbox):
    assert len(said(sandbox, RULES + "- Sign each tag.\n", RULES, (".claude/rules/a.md", ".cursor/rules/a.mdc"))) == 1


def test_many_differences_are_one_finding(sandbox):
    [found] = said(sandbox, RULES + bullets(4, "- Sign tag {n}."), RULES)
    assert found.endswith("the twins differ in 3 more places")


@pytest.mark.parametrize(
    ("ours", "theirs", "names"),
    [
        (RULES, RULES.replace("- ", "* ").replace(" short", "\n  **short**"), ("CLAUDE.md", "AGENTS.md")),
        (RULES + "- Claude signs tags.\n", RULES + "- Codex does not.\n", ("CLAUDE.md", "AGENTS.md")),
        (RULES, bullets(12, "- Keep part {n} long."), ("CLAUDE.md", "AGENTS.md")),
        ("@AGENTS.md\n\n" + RULES + "- Sign tags.\n", RULES, ("CLAUDE.md", "AGENTS.md")),
        (RULES + "- Sign tags.\n", RULES, ("CLAUDE.md", "web/AGENTS.md")),
        (RULES + "- Sign tags.\n", RULES, ("AGENTS.md", "AGENTS.override.md")),
    ],
)
def test_what_is_no_drift(sandbox, ours, theirs, names):
    assert said(sandbox, ours, theirs, names) == []

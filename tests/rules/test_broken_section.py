import pytest

RULE = "broken-section"
PLAN = "# Plan\n\n## **Length** and `Offset` rules\n\n## ⚙️ Set-up\n\n## 3. Übersicht\n\n**Retries:** three.\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a](plan.md#length-and-offset-rules) [b](plan.md#-set-up) [c](plan.md#3-%C3%BCbersicht) [d](#top)", []),
        ('`plan.md` "Length and Offset", plan.md § Set-up for more, plan.md §3, `plan.md` "Retries"', []),
        ("[a](plan.md#gone)", ["error"]),
        ("[a](#gone)", ["error"]),
        ("See `plan.md#gone`.", ["error"]),
        ('See `plan.md` "Backups".', ["warning"]),
        ('`plan.md`의\n"Backups" 절 참고.', ["warning"]),
        ("`plan.md` の「バックアップ」を参照。", ["warning"]),
        ('See the "Backups" section in [the plan](plan.md).', ["warning"]),
        ("See plan.md § Backups.", ["warning"]),
        ("See plan.md §7.", ["warning"]),
        ("[[plan#Backups]]", ["warning"]),
    ],
)
def test_citations(sandbox, text, expected):
    assert [found.severity for found in sandbox.write({"CLAUDE.md": text, "plan.md": PLAN}).findings(RULE)] == expected


def test_mkdocs_slugs_count_only_in_a_mkdocs_project(sandbox):
    sandbox.write({"CLAUDE.md": "## Café & Tea\n\n[a](#cafe-tea)\n"})
    assert sandbox.places(RULE) == ["CLAUDE.md:3 error"]
    assert sandbox.write({"mkdocs.yml": ""}).places(RULE) == []


def test_comments_in_code_and_workflows(sandbox):
    code = '// See CLAUDE.md § Timeouts\n// See CLAUDE.md § Retries\nopen("CLAUDE.md", "r") // e.g. "CLAUDE.md", "x"\n'
    sandbox.write({"CLAUDE.md": "## Timeouts\n", "a.ts": code, ".github/ci.yml": "on: push  # CLAUDE.md#gone\n"})
    assert sandbox.places(RULE) == [".github/ci.yml:1 error", "a.ts:2 warning"]
    assert sandbox.places(RULE, ["CLAUDE.md"]) == []


CITING = 'See `docs/a.md` "Backups" and [it](docs/a.md#backups).\n'
SECTION = "## Backups\n\nNightly, to tape.\n"


@pytest.mark.parametrize(
    ("before", "after", "fixed"),
    [
        ({}, {"docs/b.md": SECTION}, True),
        ({}, {"docs/b.md": SECTION, "docs/c.md": SECTION}, False),
        ({"docs/b.md": SECTION}, {}, False),
        ({}, {"docs/b.md": "## Backups\n\nOf the wiki.\n"}, False),
    ],
    ids=["one new home", "two homes", "a namesake that was always there", "a new namesake"],
)
def test_a_moved_heading_is_fixed_only_when_certain(sandbox, before, after, fixed):
    sandbox.commit({"CLAUDE.md": CITING, "docs/a.md": SECTION, **before}).commit({"docs/a.md": "# A\n", **after})
    assert all("docs/b.md" in found.message for found in sandbox.findings(RULE))
    assert sandbox.fixes() == ({"CLAUDE.md": CITING.replace("a.md", "b.md")} if fixed else {})

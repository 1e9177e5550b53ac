import pytest

RULE = "broken-section"
PLAN = "# Plan\n\n## **Length** and `Offset` rules\n\n## ⚙️ Set-up\n\n## 3. Übersicht\n\n**Retries:** three.\n"


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("[a](plan.md#length-and-offset-rules) [b](plan.md#-set-up) [c](plan.md#3-%C3%BCbersicht) [d](#top)", None),
        ('`plan.md` "Length and Offset", plan.md § Set-up for more, plan.md §3, `plan.md` "Retries"', None),
        ("plan.md#Length rules, [[plan#Plan#Set-up]], plan.md §3.2, plan.md § Length and more", None),
        ('`plan.md` "three", and `plan.md` "Keep it short."', None),
        ('`plan.md` "one two four five six seven eight"', None),
        ('`plan.md` "one two four five six seven"', "1:2 warning"),
        ("plan.md § Length of words", "1:1 warning"),
        ("```md\n```sh\nls\n```\n[a](#gone)\n```\n", None),
        ("[a](plan.md#gone)", "1:13 error"),
        ("[a](#gone)", "1:6 error"),
        ("See `plan.md#gone`.", "1:14 error"),
        ('See `plan.md` "Backups".', "1:6 warning"),
        ('`plan.md`의\n"Backups" 절 참고.', "1:2 warning"),
        ("`plan.md` の「バックアップ」を参照。", "1:2 warning"),
        ('See the "Backups" section in [the plan](plan.md).', "1:10 warning"),
        ("See plan.md § Backups.", "1:5 warning"),
        ("See plan.md §7.", "1:5 warning"),
        ("[[plan#Backups]]", "1:8 warning"),
    ],
)
def test_citations(sandbox, text, spot):
    assert sandbox.write({"CLAUDE.md": text, "plan.md": PLAN}).spots(RULE) == ([f"CLAUDE.md:{spot}"] if spot else [])


@pytest.mark.parametrize("data", ["## Café\n".encode("utf-16"), "## Café\n".encode("cp1252")])
def test_headings_in_another_encoding_are_not_judged(sandbox, data):
    assert sandbox.write({"CLAUDE.md": "[a](plan.md#café)", "plan.md": data}).findings(RULE) == []


def test_a_skill_may_mean_a_file_of_any_project_and_has_read_its_own_page(sandbox):
    skill = ".claude/skills/s/SKILL.md"
    sandbox.write({skill: 'Read STATE.md "Blockers".\n\n[a](#gone)\n', "docs/STATE.md": "# State\n"})
    assert sandbox.spots(RULE) == []


@pytest.mark.parametrize(("homes", "named"), [(1, True), (2, False)])
def test_a_heading_that_many_files_have_is_no_hint(sandbox, homes, named):
    others = {f".claude/{n}.md": "## Backups\n" for n in range(homes)}
    [found] = sandbox.write({"CLAUDE.md": "[a](#backups)", **others}).findings(RULE)
    assert ("it is in" in found.message) == named


def test_mkdocs_slugs_count_only_in_a_mkdocs_project(sandbox):
    sandbox.write({"CLAUDE.md": "## Café & Tea\n\n[a](#cafe-tea)\n"})
    assert sandbox.spots(RULE) == ["CLAUDE.md:3:6 error"]
    assert sandbox.write({"mkdocs.yml": ""}).spots(RULE) == []


def test_comments_in_code_and_workflows(sandbox):
    code = '// See CLAUDE.md § Timeouts\n// See CLAUDE.md § Retries\nopen("CLAUDE.md", "r") // e.g. "CLAUDE.md", "x"\n'
    sandbox.write({"CLAUDE.md": "## Timeouts\n", "a.ts": code, ".github/ci.yml": "on: push  # CLAUDE.md#gone\n"})
    assert sandbox.spots(RULE) == [".github/ci.yml:1:23 error", "a.ts:2:8 warning"]
    assert sandbox.spots(RULE, ["CLAUDE.md"]) == []


CITING = 'See `docs/a.md` "Backups" and [it](docs/a.md#backups).\n'
SECTION = "## Backups\n\nNightly, to tape.\n"


@pytest.mark.parametrize(
    ("before", "after", "fixed"),
    [
        ({}, {"docs/b.md": SECTION}, True),
        ({}, {"docs/b.md": SECTION, "docs/c.md": SECTION}, False),
        ({"docs/b.md": SECTION}, {}, False),
        ({}, {"docs/b.md": "## Backups\n\nOf the wiki.\n"}, False),
        ({}, {"docs/b.md": "## Backups\n\nNightly, to disk.\n"}, True),
        ({}, {"docs/b.md": "## Backups\n\nWeekly, to disk.\n"}, False),
    ],
    ids=["one new home", "two homes", "a namesake that was always there", "a new namesake", "most words", "few words"],
)
def test_a_moved_heading_is_fixed_only_when_certain(sandbox, before, after, fixed):
    sandbox.commit({"CLAUDE.md": CITING, "docs/a.md": SECTION, **before}).commit({"docs/a.md": "# A\n", **after})
    assert [("docs/b.md" in found.message) for found in sandbox.findings(RULE)] == [len(after) == 1] * 2
    assert sandbox.fixes() == ({"CLAUDE.md": CITING.replace("a.md", "b.md")} if fixed else {})


@pytest.mark.parametrize(("number", "count"), [("1.1.2", 0), ("2.1", 0), ("2", 0), ("7.4", 1)])
def test_a_number_may_be_that_of_a_list_item(sandbox, number, count):
    plan = "## 1. Parts\n### 1.1 Kitchen\n- **1.1.2 Mixer** kneads.\n## 2. Risks\n1. Fire.\n### 2.3 Decisions\n"
    assert len(sandbox.write({"CLAUDE.md": f"See plan.md §{number}.", "plan.md": plan}).findings(RULE)) == count


def test_a_numbered_heading_that_went_is_missed_though_its_parent_stays(sandbox):
    sandbox.commit({"CLAUDE.md": "See plan.md §2.2.", "plan.md": "## 2. Risks\n### 2.2 Mice\n"})
    assert sandbox.commit({"plan.md": "## 2. Risks\n"}).spots(RULE) == ["CLAUDE.md:1:5 warning"]


def test_an_anchor_within_the_file_is_not_turned_into_a_path(sandbox):
    sandbox.commit({"CLAUDE.md": f"[a](#backups)\n\n{SECTION}"})
    [found] = sandbox.commit({"CLAUDE.md": "[a](#backups)\n", "ops.md": SECTION}).findings(RULE)
    assert ("it moved to `ops.md`" in found.message, found.edits) == (True, ())


def test_a_heading_with_another_anchor_is_named(sandbox):
    [finding] = sandbox.write({"CLAUDE.md": "# Shop\n\nSee [it](#news).\n\n## 📢 News\n\nNone.\n"}).findings()
    assert finding.message.endswith("; that heading's anchor is `#-news`")

"""--save-plan and --plan."""

import hashlib

import pytest

CHANGELOG = "## Changelog\n\n- 2026-01-05: Opened.\n- 2026-01-06: Closed.\n\n"


@pytest.fixture
def edit(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big(CHANGELOG), "src/a.py": ""})
    split("--save-plan", "plan.toml")

    def replace(old, new):
        assert old in sandbox.read("plan.toml")
        sandbox.write({"plan.toml": sandbox.read("plan.toml").replace(old, new)})

    return replace


def test_an_unedited_plan_gives_the_same_split(sandbox, split, edit):
    split("--write")
    direct = sandbox.snapshot()
    split("--undo")
    split("--plan", "plan.toml", "--write")
    assert sandbox.snapshot() == direct


def test_a_plan_may_scope_a_rule(sandbox, split, edit):
    edit('"import"\npath = ".claude/conventions.md"', '"rule"\npath = ".claude/rules/style.md"\npaths = ["src/**"]')
    assert "loads it on reading src/**" in split("--plan", "plan.toml", "--write")
    assert "Code style point" not in split.launch_text()
    assert ".claude/rules/style.md" in [file.path for file in sandbox.project().loader.context("", "src/a.py").files]


def test_a_section_can_be_sent_to_the_logs(sandbox, split, edit):
    edit('  "Changelog",\n', "")
    edit("[history]\nsections = [", '[history]\nsections = ["Changelog"')
    split("--plan", "plan.toml", "--write")
    assert "Opened." not in split.launch_text()
    assert "Opened." in sandbox.read(".claude/session-summary.md")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Code style"', '"Style"', 'has no section "Style"'),
        ('"Code style"', '"Code style", "## code style"', "listed twice"),
        ('"Code style"', '"Code style, lines 5-999"', "range of lines"),
        (".claude/conventions.md", "../outside.md", "inside the project"),
        (".claude/conventions.md", "/tmp/outside.md", "inside the project"),
        (".claude/conventions.md", ".git/x.md", "inside the project"),
        (".claude/conventions.md", "src/CLAUDE.md", "meaning of its own"),
        (".claude/conventions.md", "src/a.py/x.md", "a file is in the place"),
        (".claude/conventions.md", ".claude/project-context.md", "same path"),
        (
            'import"\npath = ".claude/conventions.md',
            'rule"\npath = "src/.claude/rules/x.md',
            "would not load this line at launch",
        ),
        ('conventions.md"', 'conventions.md"\npaths = ["src/**"]', "only under .claude/rules/"),
        (
            'import"\npath = ".claude/conventions.md"',
            'rule"\npath = ".claude/rules/x.md"\npaths = ["gone/**"]',
            "match no file",
        ),
        ("version = 3", "version = 4\nnovelty = 1", "newer doc-check"),
        ("[root]", "[roots]", "the nearest is `root`"),
        ("[root]", "[root", "not a plan in TOML"),
    ],
)
def test_a_bad_plan_is_refused(split, edit, old, new, cause):
    edit(old, new)
    assert cause in split.refusal("--plan", "plan.toml")


def test_a_plan_must_fit_the_file_and_overwrite_nothing(sandbox, split, edit):
    assert "plan.toml exists" in split("--save-plan", "plan.toml", status=2)
    sandbox.write({".claude/conventions.md": "Mine.\n"})
    assert "it exists" in split.refusal("--plan", "plan.toml")
    assert "not for src/a.py" in split.refusal("src/a.py", "--plan", "plan.toml")


def test_a_plan_outlives_an_edit_unless_it_numbers_lines(sandbox, split, edit):
    sandbox.write({"CLAUDE.md": "New.\n\n" + sandbox.read("CLAUDE.md") + "### Later\n\nAdded since.\n"})
    split("--plan", "plan.toml", "--write")
    assert split.home("Added since.") == split.home("Architecture point 1 ")
    split("--undo")
    edit('"Code style"', '"Code style, lines 7-10"')
    assert "has changed since" in split.refusal("--plan", "plan.toml")


def version_1(text, root, moved):
    return f"""
version = 1
source = "CLAUDE.md"
fingerprint = "{hashlib.sha256(text.encode()).hexdigest()[:16]}"
max-lines = 200
root.sections = ["{root}"]
history = {{ sections = [], offered = [] }}
file = [{{ path = "style.md", sections = ["{moved}"] }}]
"""


def test_a_version_1_plan_opens(sandbox, split):
    text = "# Shop\n\n## Style\n\nTabs.\n"
    sandbox.write({"CLAUDE.md": text, "plan.toml": version_1(text, "1-2 Shop", "3-5 Style")})
    split("--plan", "plan.toml", "--write")
    assert sandbox.read("style.md") == "# Style\n\nTabs.\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Shop\n```\na\nb\n```\n", "would not stay as it is"),
        ("<p>\n\n</p>\n\nA.\n", "cuts an HTML element"),
        ("# Shop\n\n<!-- BEGIN -->\na\n<!-- END -->\n", "stay in the root"),
    ],
)
def test_a_plan_may_not_break_a_block(sandbox, split, text, cause):
    sandbox.write({"CLAUDE.md": text, "plan.toml": version_1(text, "1-2", "3-5")})
    assert cause in split.refusal("--plan", "plan.toml")


@pytest.mark.parametrize(
    ("root", "moved", "cause"),
    [("1-2", "3-4", "drops line 5"), ("1-4", "3-5", "listed twice"), ("Shop", "3-5", "does not start with a range")],
)
def test_an_old_plan_lists_each_line_once(sandbox, split, root, moved, cause):
    text = "# Shop\n\n## Style\n\nTabs.\n"
    sandbox.write({"CLAUDE.md": text, "plan.toml": version_1(text, root, moved)})
    assert cause in split.refusal("--plan", "plan.toml")


def test_a_version_2_plan_keeps_its_order_its_cuts_and_its_repeats(sandbox, split):
    table = "| a |\n|---|\n| Fine |\n| Never cache |\n"
    text = f"# Shop\n\n## API\n\n- A route.\n- Never guess.\n\n{table}\n## Rules\n\nTabs.\n\n## Log\n\nBegan.\n"
    plan = f"""
version = 2
source = "CLAUDE.md"
fingerprint = "{hashlib.sha256(text.encode()).hexdigest()[:16]}"
max-lines = 200
lean = true
root.sections = ["1-2 Shop", "13-16 Rules", "6-7 API", "repeat 8-9 API", "repeat 11-11 API", "17-19 Log"]
history = {{ sections = ["17-19 Log"], offered = [] }}
file = [{{ kind = "note", path = "api.md", when = "For routes", sections = ["3-5 API", "8-12 API"] }}]
"""
    sandbox.write({"CLAUDE.md": text, "plan.toml": plan})
    split("--plan", "plan.toml", "--write")
    root = sandbox.read("CLAUDE.md")
    assert "Tabs.\n\n## API (continued)\n\n- Never guess.\n" in root
    assert "\n\n| a |\n|---|\n| Never cache |\n" in root
    assert sandbox.read("api.md") == f"# API\n\n- A route.\n\n{table}"
    assert split.home("Began.") == ".claude/session/0000-log.md"


def test_an_unedited_lean_plan_gives_the_same_split(sandbox, split):
    api = "## API\n\n### Notes\n\n" + "A route that gives one item of the shop.\n\n" * 20
    log = "## Work log\n\n" + "- 2026-01-05: Opened the shop.\n" * 5
    sandbox.write({"CLAUDE.md": f"# Shop\n\n## Rules\n\nNever cache.\n\n### Notes\n\nTabs.\n\n{api}{log}"})
    split("--lean", "--save-plan", "plan.toml")
    assert '"Rules",  # line 5: Never cache.\n' in sandbox.read("plan.toml")
    assert '"API > Notes",' in sandbox.read("plan.toml")
    split("--lean", "--write")
    direct = sandbox.snapshot()
    split("--undo")
    split("--plan", "plan.toml", "--write")
    assert sandbox.snapshot() == direct


@pytest.mark.parametrize(
    ("table", "pointer"),
    [
        (
            '"note"\nwhen = "Before a review"\npath = "docs/style.md"',
            "- Before a review, read [style.md](docs/style.md)",
        ),
        ('"folder"\npath = "src/CLAUDE.md"', "- Before you work on `src/`, read [CLAUDE.md](src/CLAUDE.md)"),
        ('"rule"\npaths = ["*.py"]\npath = ".claude/rules/py.md"', "- Before you work on `*.py`, read [py.md]("),
    ],
)
def test_a_plan_can_name_every_destination(sandbox, split, edit, table, pointer):
    edit('"import"\npath = ".claude/conventions.md"', table)
    split("--plan", "plan.toml", "--write")
    assert "Code style point" not in split.launch_text()
    assert pointer in sandbox.read("CLAUDE.md").partition("Open each of these")[2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('kind = "import"', 'kind = "skill"', "must be one of import, rule, folder, note"),
        ('kind = "import"', 'kind = "folder"', "a subfolder's CLAUDE.md"),
        ('kind = "import"', 'kind = "rule"', "belong under .claude/rules/"),
        ("lean = false", "lean = 1", "must be true or false"),
    ],
)
def test_a_bad_destination_is_refused(split, edit, old, new, cause):
    edit(old, new)
    assert cause in split.refusal("--plan", "plan.toml")

"""References judged with git history."""

import subprocess

import pytest

from doc_check.core import git
from support import CODE, Sandbox

RULE = "broken-reference"
DOC = "Entry point: `src/old.py`.\n"


def test_renames_are_followed_through_a_chain(sandbox):
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": CODE}).commit({"src/old.py": None, "src/mid.py": CODE})
    first_move = sandbox.git("rev-parse", "--short=7", "HEAD").strip()
    sandbox.commit({"src/mid.py": None, "src/core/new.py": CODE + "x = 1\n"})
    [found] = sandbox.findings(RULE)
    assert (found.severity, found.message) == (
        "error",
        f"`src/old.py` was renamed to `src/core/new.py` in {first_move}",
    )
    assert sandbox.fixes() == {"CLAUDE.md": "Entry point: `src/core/new.py`.\n"}


def test_a_fix_changes_no_other_byte(sandbox):
    text = "\ufeff# 제목\r\n\r\n> 참고 [a](old.md#top) \t\r\n@old.md"
    sandbox.commit({"CLAUDE.md": text, "old.md": "# Top\n" + CODE}).commit({"old.md": None, "new.md": "# Top\n" + CODE})
    assert sandbox.fixes() == {"CLAUDE.md": text.replace("old.md", "new.md")}


@pytest.mark.parametrize(("old", "new"), [(CODE, "print(1)\n"), ("", "")])
def test_a_similar_name_or_an_empty_twin_is_no_rename(sandbox, old, new):
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": old}).commit({"src/old.py": None, "src/older.py": new})
    [found] = sandbox.findings(RULE)
    assert "was deleted" in found.message
    assert not found.edits


def test_a_name_that_was_used_again_is_not_the_renamed_file(sandbox):
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": CODE}).commit({"src/old.py": None, "src/new.py": CODE})
    sandbox.commit({"src/new.py": None}).commit({"src/new.py": "print(1)\n"})
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:1:15 error"], {})


@pytest.mark.parametrize(("second_home", "fixed"), [("lib/routes", True), ("lib/views", False)])
def test_a_folder_is_followed_only_when_its_files_agree(sandbox, second_home, fixed):
    sandbox.commit({"CLAUDE.md": "See `lib/web/`.", "lib/web/a.py": CODE, "lib/web/b.py": "b = 2\n"})
    sandbox.commit(
        {"lib/routes/a.py": CODE, f"{second_home}/b.py": "b = 2\n", "lib/web/a.py": None, "lib/web/b.py": None}
    )
    assert sandbox.spots(RULE) == ["CLAUDE.md:1:6 error"]
    [found] = sandbox.findings(RULE)
    assert ("was renamed to" if fixed else "was moved away") in found.message
    assert sandbox.fixes() == ({"CLAUDE.md": "See `lib/routes/`."} if fixed else {})


def test_uncommitted_removals_count(sandbox):
    sandbox.commit({"CLAUDE.md": DOC + "`src/b.py`\n", "src/old.py": CODE, "src/b.py": "b"})
    sandbox.git("mv", "src/old.py", "src/new.py")
    assert [found.message for found in sandbox.write({"src/b.py": None}).findings(RULE)] == [
        "`src/old.py` was renamed to `src/new.py` in the uncommitted change",
        "`src/b.py` was deleted in the uncommitted change",
    ]


def test_a_matching_suffix_hides_no_move_but_a_later_short_name_is_fine(sandbox):
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": CODE}).commit({"src/old.py": None, "web/src/old.py": CODE})
    assert sandbox.commit({".claude/later.md": DOC}).spots(RULE) == ["CLAUDE.md:1:15 error"]


def test_trees_and_shell_blocks(sandbox):
    text = "```\nsrc/\n├── api/\n│   └── old.py  # carts\n└── main.py\n```\n\n```bash\ncd tools\npython seed.py\n```\n"
    sandbox.commit({"CLAUDE.md": text, "src/api/old.py": CODE, "src/main.py": "", "tools/seed.py": "s", "tools/x": ""})
    sandbox.commit({"src/api/new.py": CODE, "src/api/old.py": None, "tools/seed.py": None, "tools/fill.py": "s"})
    assert sandbox.spots(RULE) == ["CLAUDE.md:4:9 error", "CLAUDE.md:10:8 error"]
    assert sandbox.fixes() == {"CLAUDE.md": text.replace("old.py", "new.py").replace("seed.py", "fill.py")}


def test_history_files_keep_their_wording_but_not_dead_links(sandbox):
    log = ".claude/session/1.md"
    sandbox.commit({log: "`src/old.py` and [it](../../src/old.py)", "src/old.py": CODE})
    sandbox.commit({"src/old.py": None, "src/new.py": CODE})
    assert sandbox.fixes() == {log: "`src/old.py` and [it](../../src/new.py)"}


def test_git_runs_no_more_often_for_more_references(tmp_path, monkeypatch):
    def calls(count):
        names = [f"src/m{n}.py" for n in range(count)]
        box = Sandbox(tmp_path / str(count)).commit({"CLAUDE.md": " ".join(names), **{name: name for name in names}})
        for name in names:
            box.commit({name: None, name.replace("src", "lib"): name})
        made = []
        with monkeypatch.context() as patch:
            patch.setattr(git.subprocess, "run", lambda *a, run=subprocess.run, **k: made.append(a) or run(*a, **k))
            assert len(box.findings(RULE)) == count
        return len(made)

    assert calls(8) == calls(1)


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("Plans are in `docs/plans/`.", ["warning"]),
        ("Add each new plan to `docs/plans/`.", []),
        ("See `.claude/commands/`.", ["warning"]),
        ("```md\n<!-- docs/plans/a.md -->\n```\n\n```py\n# docs/never.py\n```", ["error"]),
    ],
)
def test_emptied_folders_and_listings(sandbox, text, severities):
    gone = {"docs/plans/a.md": "A", ".claude/commands/b.md": "B"}
    sandbox.commit({"CLAUDE.md": text, "docs/index.md": "", **gone}).commit(dict.fromkeys(gone))
    assert [found.severity for found in sandbox.findings(RULE)] == severities


def test_a_file_that_was_set_aside_is_not_followed(sandbox):
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": CODE}).commit({"src/old.py": None, "src/old.py.DEPRECATED": CODE})
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:1:15 error"], {})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[`docs/old.md`](../docs/old.md)", "[`docs/new.md`](../docs/new.md)"),
        ("[old.md](../docs/old.md#top)", "[new.md](../docs/new.md#top)"),
        ("[../docs/old.md:2](../docs/old.md)", "[../docs/new.md:2](../docs/new.md)"),
        ("[the old.md page](../docs/old.md)", "[the old.md page](../docs/new.md)"),
        ("[[old#Top|the page]] [[docs/old]] [[old.md]]", "[[new#Top|the page]] [[docs/new]] [[new.md]]"),
    ],
)
def test_a_fix_reaches_labels_and_wiki_links(sandbox, before, after):
    page = "# Old\n## Top\n" + CODE
    sandbox.commit({".claude/a.md": before, "docs/old.md": page}).commit({"docs/old.md": None, "docs/new.md": page})
    assert sandbox.fixes() == {".claude/a.md": after}


def test_a_wiki_link_is_not_fixed_to_a_name_that_two_notes_have(sandbox):
    sandbox.commit({"CLAUDE.md": "[[old]]", "a/old.md": CODE, "b/new.md": ""}).commit(
        {"a/old.md": None, "a/new.md": CODE}
    )
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:1:3 error"], {})


def test_an_alias_keeps_a_wiki_link_alive_after_a_rename(sandbox):
    sandbox.commit({"CLAUDE.md": "[[old]]", "old.md": CODE})
    assert sandbox.commit({"old.md": None, "new.md": "---\naliases: [old]\n---\n" + CODE}).findings(RULE) == []


@pytest.mark.parametrize(
    ("name", "line"), [("newer.py", "newer.py  # carts"), ("a_very_long_name.py", "a_very_long_name.py # carts")]
)
def test_a_fix_keeps_the_comment_column_of_a_tree(sandbox, name, line):
    text = "```\nsrc/\n├── {}\n└── main.py   # start\n```\n"
    sandbox.commit({"CLAUDE.md": text.format("old.py    # carts"), "src/old.py": CODE, "src/main.py": ""})
    assert sandbox.commit({"src/old.py": None, f"src/{name}": CODE}).fixes() == {"CLAUDE.md": text.format(line)}


@pytest.mark.parametrize(("new", "fixed"), [(".claude/skills/s/tools/go.py", "tools/go.py"), ("tools/go.py", None)])
def test_a_path_after_a_variable_is_fixed_only_within_its_folder(sandbox, new, fixed):
    skill, old, text = ".claude/skills/s/SKILL.md", ".claude/skills/s/scripts/go.py", "Run `${CLAUDE_SKILL_DIR}/%s`."
    sandbox.commit({skill: text % "scripts/go.py", old: CODE}).commit({old: None, new: CODE})
    assert sandbox.spots(RULE) == [f"{skill}:1:26 error"]
    assert sandbox.fixes() == ({skill: text % fixed} if fixed else {})


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("`/src/old.py`", "src/new.py", "`/src/new.py`"),
        ("`src/old.py`", "src/a b.py", None),
        ("[[old.py]]", "a#b.py", None),
    ],
)
def test_a_fix_keeps_the_style_and_writes_no_unsafe_name(sandbox, before, new, after):
    sandbox.commit({"CLAUDE.md": before, "src/old.py": CODE}).commit({"src/old.py": None, new: CODE})
    assert (len(sandbox.findings(RULE)), sandbox.fixes().get("CLAUDE.md")) == (1, after)


def test_a_lost_file_that_is_ignored_now_may_be_on_other_machines(sandbox):
    sandbox.commit({"CLAUDE.md": "See `old.py` and `src/*.py`.", "src/old.py": CODE, "src/a.txt": ""})
    assert sandbox.commit({"src/old.py": None, ".gitignore": "/src/old.py\n"}).findings(RULE) == []


def test_a_fix_keeps_the_backslashes_of_a_windows_command(sandbox):
    sandbox.commit({"CLAUDE.md": "Run `.\\tools\\go.bat`.", "tools/go.bat": CODE})
    sandbox.commit({"tools/go.bat": None, "tools/start.bat": CODE})
    assert sandbox.fixes() == {"CLAUDE.md": "Run `.\\tools\\start.bat`."}


@pytest.mark.parametrize("top", ["shop/", ".", "<your checkout>/", "The Shop"])
def test_a_renamed_row_is_one_finding_whatever_the_top_row_says(sandbox, top):
    text = f"```\n{top}\n├── Makefile\n└── src/\n    ├── billing/\n    │   └── tax.py\n    └── main.py\n```\n"
    sandbox.commit({"CLAUDE.md": text, "Makefile": "", "src/billing/tax.py": CODE, "src/main.py": ""})
    sandbox.commit({"src/billing/tax.py": None, "src/payments/tax.py": CODE})
    assert sandbox.spots(RULE) == ["CLAUDE.md:5:9 error"]
    assert sandbox.fixes() == {"CLAUDE.md": text.replace("billing", "payments")}


@pytest.mark.parametrize("top", ["src/billing/", "billing/"])
def test_a_renamed_top_row(sandbox, top):
    text = f"```\n{top}\n├── a.py\n└── tax.py\n```\n"
    sandbox.commit({"CLAUDE.md": text, "src/billing/a.py": "a = 1\n", "src/billing/tax.py": CODE})
    sandbox.git("mv", "src/billing", "src/payments")
    assert sandbox.spots(RULE) == ["CLAUDE.md:2:1 error"]
    assert sandbox.fixes() == {"CLAUDE.md": text.replace("billing", "payments")}


def test_a_row_that_moved_to_another_branch_gets_no_fix(sandbox):
    sandbox.commit({"CLAUDE.md": "```\nsrc/\n├── main.py\n└── old.py\n```", "src/main.py": "", "src/old.py": CODE})
    sandbox.commit({"src/old.py": None, "lib/old.py": CODE})
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:4:5 error"], {})


@pytest.mark.parametrize(("name", "is_fixed"), [("src/new.py", True), ("src/newer.py", False)])
def test_a_fix_never_bends_a_drawn_box(sandbox, name, is_fixed):
    sandbox.commit({"CLAUDE.md": "```\n┌─────────────┐\n│ src/old.py  │\n└─────────────┘\n```\n", "src/old.py": CODE})
    [found] = sandbox.commit({"src/old.py": None, name: CODE}).findings(RULE)
    assert bool(found.edits) == is_fixed


@pytest.mark.parametrize("is_split", [True, False])
def test_a_file_that_was_split_since_gets_no_fix(sandbox, is_split):
    first, second = CODE[: CODE.index("def step_8")], CODE[CODE.index("def step_8") :]
    sandbox.commit({"CLAUDE.md": DOC, "src/old.py": CODE}).commit({"src/old.py": None, "src/new.py": CODE})
    [found] = sandbox.commit({"src/new.py": second, "src/part.py": first if is_split else "x = 1\n"}).findings(RULE)
    assert ("has since moved to `src/part.py`" in found.message, bool(found.edits)) == (is_split, not is_split)


SKILL = ".claude/skills/s/SKILL.md"


@pytest.mark.parametrize(
    ("document", "text", "lost", "severities"),
    [
        ("CLAUDE.md", "See `old.py`.", "src/old.py", ["warning"]),
        ("CLAUDE.md", "See `data/seed.json`.", "data/seed.json", ["error"]),
        ("CLAUDE.md", "Orders are in `store/orders.db`.", "store/orders.db", []),
        ("CLAUDE.md", "See `data/*.json`.", "data/seed.json", []),
        ("CLAUDE.md", "See `seed.json`.", "data/seed.json", []),
        ("CLAUDE.md", "See `lib/jobs`.", "lib/jobs/a.py", ["error"]),
        ("CLAUDE.md", "# GEMINI.md", "GEMINI.md", []),
        ("CLAUDE.md", "See `.claude/settings.local.json`.", ".claude/settings.local.json", []),
        ("CLAUDE.md", "See `app/*.vue`.", "app/a.vue", ["warning"]),
        (SKILL, "```\n✓ src/old.py\n```", "src/old.py", ["warning"]),
        (SKILL, "Update `NOTES.md`.", "NOTES.md", []),
        (SKILL, "```\ndocs/\n├── a.md\n└── v1.md\n```", "docs/v1.md", []),
        (SKILL, "Run `src/old.py`.", "src/old.py", ["error"]),
        (".claude/skills/s/more.md", "Run `src/old.py`.", "src/old.py", ["warning"]),
        (".claude/decisions/2026-01-05-a.md", "[it](/src/old.py)", "src/old.py", ["warning"]),
    ],
)
def test_how_much_a_deletion_proves(sandbox, document, text, lost, severities):
    sandbox.commit({document: text, lost: CODE, "app/db.js": "open(dir, 'orders.db')\n", "docs/a.md": "A\n"})
    assert [found.severity for found in sandbox.commit({lost: None}).findings(RULE)] == severities


def test_a_folder_that_a_longer_path_still_ends_with(sandbox):
    sandbox.commit({"CLAUDE.md": "See `shop/jobs/`.", "shop/jobs/a.py": CODE})
    assert sandbox.commit({"shop/jobs/a.py": None, "web/shop/jobs/a.py": CODE}).findings(RULE) == []


def test_a_path_that_could_always_mean_a_live_file_does_not_follow_its_namesake(sandbox):
    sandbox.commit({"CLAUDE.md": f"## In `web/`\n\n{DOC}", "src/old.py": CODE, "web/src/old.py": "a = 1\n"})
    assert sandbox.commit({"src/old.py": None, "src/new.py": CODE}).findings(RULE) == []


def test_the_folder_before_a_glob_is_followed(sandbox):
    sandbox.commit({"CLAUDE.md": "See `src/*/a.py`.", "src/x/a.py": CODE})
    assert sandbox.commit({"src/x/a.py": None, "lib/x/a.py": CODE}).fixes() == {"CLAUDE.md": "See `lib/*/a.py`."}


def test_a_link_that_was_written_after_its_target_moved(sandbox):
    sandbox.commit({"CLAUDE.md": "# P\n", "old.md": CODE}).commit({"old.md": None, "new.md": CODE})
    assert sandbox.commit({"CLAUDE.md": "[a](old.md)"}).fixes() == {"CLAUDE.md": "[a](new.md)"}


def test_a_line_that_announced_the_move_is_left_alone(sandbox):
    text = "Edit `src/a.py`.\n\nWe will move `src/a.py` to `lib/a.py`."
    sandbox.commit({"CLAUDE.md": text, "src/a.py": CODE}).commit({"src/a.py": None, "lib/a.py": CODE})
    assert [finding.span.line for finding in sandbox.findings()] == [1]


@pytest.mark.parametrize(
    ("recipe", "count"), [("gen -o src/api.ts", 0), ("gen > ./src/api.ts", 0), ("tsc src/api.ts", 1)]
)
def test_a_file_that_a_script_still_writes(sandbox, recipe, count):
    sandbox.commit({"CLAUDE.md": "See `src/api.ts`.\n", "src/api.ts": "a\n", "Makefile": f"all:\n\t{recipe}\n"})
    assert len(sandbox.commit({"src/api.ts": None}).findings()) == count

import json

import pytest

from support import CODE

SETUP = "docs/setup.md"


def passed(sandbox, revision="HEAD"):
    done = sandbox.run("doc-check", "guard", revision, "--format", "json")
    return sorted({each["guardrail"] for each in json.loads(done.stdout)["breaches"]})


def rewrite(sandbox, old, new):
    return sandbox.write({SETUP: sandbox.read(SETUP).replace(old, new)})


@pytest.mark.parametrize(
    ("old", "new", "guardrails"),
    [
        ("--mode", "--profile", []),
        ("--mode dev`.", "--profile dev`,\nthen wait.", []),
        ("Run `python configure.py --mode dev`.\n\n", "", []),
        ("dev`.", "dev`!" + "\nMore." * 9, []),
        ("dev`.", "dev`!" + "\nMore." * 10, ["max-lines"]),
        ("often", "daily", ["outside-passages"]),
        ("--mode dev`.", "--profile dev`.\n\nA new paragraph.", ["outside-passages"]),
        ("dev`.", "dev`.\n## Sneaked in", ["headings"]),
        ("## Tests\n\n", "", ["headings", "outside-passages"]),
        ("## Tests", "### Tests", ["headings", "outside-passages"]),
    ],
)
def test_guardrails(renamed, old, new, guardrails):
    assert passed(rewrite(renamed, old, new)) == guardrails


@pytest.mark.parametrize(
    ("new", "guardrails"),
    [
        ("`python configure.py --banana`", ["unknown-name"]),
        ("`ripen_all()`", ["unknown-name"]),
        ("`ripen()`", ["unknown-name"]),
        ("`APP_BANANA=1`", ["unknown-name"]),
        ("`tool --profile`, and then `git push --force-with-lease`", []),
        ("`tool --profile` with `GITHUB_TOKEN`, which gives `banana`", []),
    ],
)
def test_a_name_that_an_edit_writes_must_exist(renamed, new, guardrails):
    assert passed(rewrite(renamed, "`python configure.py --mode dev`", new)) == guardrails


@pytest.mark.parametrize(
    ("old", "new", "guardrails"),
    [
        ("colour", "banana", ["unknown-name"]),
        ("colour", "shade", []),
        ("lib/a.py", "banana.py", ["unknown-name"]),
        ("lib/a.py", "lib/b.py", []),
        ("lib/a.py", "out/a.py", []),
    ],
)
def test_so_must_a_word_or_path_that_takes_the_place_of_a_claim(sandbox, old, new, guardrails):
    code = {"lib/a.py": "a = 1\n", "lib/b.py": "b = 2\n", "config.yaml": "colour: red\n", ".gitignore": "out\n"}
    sandbox.commit({SETUP: "Set `colour`.\n\nSee `lib/a.py`.\n", **code})
    sandbox.write({"lib/a.py": None, "config.yaml": "shade: red\n"})
    assert passed(rewrite(sandbox, old, new)) == guardrails


def test_what_fix_writes_is_free(sandbox, cli):
    text = "# `lib/a.py`\n\n" + "- See `lib/a.py`.\n" * 11 + "\nThe end.\n"
    sandbox.commit({"lib/a.py": CODE, **{f"docs/{n}.md": text for n in range(8)}}).git("mv", "lib/a.py", "lib/b.py")
    sandbox.commit()
    cli("--all", "--fix")
    assert cli("guard").stdout == "8 documents edited, within the guardrails.\n"
    assert passed(sandbox.write({"docs/0.md": text.replace("a.py", "b.py", 5)})) == []
    assert passed(sandbox.write({"docs/0.md": text.replace("a.py", "b.py").replace("end", "rest")})) == [
        "outside-passages"
    ]


@pytest.mark.parametrize(("place", "guardrails"), [("docs/b.md", []), ("archive/a.md", ["outside-passages"])])
def test_a_document_may_move_but_not_out_of_sight(sandbox, cli, place, guardrails):
    sandbox.commit({"docs/a.md": "# A\n", **{f"{n}.md": "[A](docs/a.md)\n" for n in range(8)}})
    sandbox.write({"docs/a.md": None, place: "# A\n"})
    cli("--all", "--fix")
    assert passed(sandbox) == guardrails
    assert ("docs/b.md" in sandbox.read("0.md")) == (not guardrails)


def test_a_clean_clone_without_symlinks_passes(sandbox, cli, tmp_path):
    (sandbox.write({"AGENTS.md": "# P\n"}).root / "CLAUDE.md").symlink_to("AGENTS.md")
    sandbox.commit().git("clone", "-q", "-c", "core.symlinks=false", ".", tmp_path / "clone")
    assert cli("guard", cwd=tmp_path / "clone").stdout == "0 documents edited, within the guardrails.\n"


def test_a_moved_heading(sandbox):
    sandbox.commit({"a.md": "# A\n# B\n# C\n"}).write({"a.md": "# B\n# C\n# A\n"})
    assert "a.md:1: a heading was added, removed or moved here\n" in sandbox.run("doc-check", "guard").stdout


def test_a_heading_that_is_a_claim_may_be_reworded(sandbox):
    sandbox.commit({SETUP: "## `--mode`\n", "a.py": 'add_argument("--mode")\n'})
    assert passed(rewrite(sandbox.write({"a.py": 'add_argument("--profile")\n'}), "--mode", "--profile")) == []


def test_too_many_documents(sandbox):
    names = [f"{n}.md" for n in range(3)]
    sandbox.commit({"a.py": 'add_argument("--mode")\n', **dict.fromkeys(names, "`--mode`\n")})
    sandbox.write({"a.py": 'add_argument("--profile")\n', **dict.fromkeys(names, "`--profile`\n")})
    assert passed(sandbox) == []
    assert passed(sandbox.write({".doc-check.toml": "[sync]\nmax-files = 2\n"})) == ["max-files"]


@pytest.mark.parametrize("files", [{"new.md": "Hi.\n"}, {"README.md": None}])
def test_a_document_added_or_deleted(renamed, files):
    assert passed(renamed.write(files)) == ["outside-passages"]


def test_history_and_private_notes_are_free(renamed):
    files = {"CHANGELOG.md": "# Changes\n", "CLAUDE.local.md": "# Mine\n", ".gitignore": "CLAUDE.local.md\n"}
    assert passed(renamed.write(files)) == []


def test_committed_edits_are_judged_from_a_revision(renamed):
    rewrite(renamed, "--mode", "--profile").commit()
    assert passed(renamed, "HEAD~1") == []
    assert passed(rewrite(renamed, "often", "daily").commit(), "HEAD~2") == ["outside-passages"]


def test_exit_status_and_json(renamed):
    assert rewrite(renamed, "--mode", "--profile").run("doc-check", "guard").returncode == 0
    done = rewrite(renamed, "often", "daily").run("doc-check", "guard", "--format", "json")
    breach = {
        "path": SETUP,
        "line": 7,
        "guardrail": "outside-passages",
        "message": "an edit outside the affected passages",
    }
    assert (done.returncode, json.loads(done.stdout)) == (1, {"version": 1, "edited": [SETUP], "breaches": [breach]})

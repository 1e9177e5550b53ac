import json

import pytest

from doc_check.agents.sync.survey import Survey
from support import CODE, Sandbox

APP = "LIMIT_MB = 3\n\n\ndef fetch_all(\n    url,\n):\n    wait(2)\n\n\ndef save_all():\n    pass\n"
NOTES = """\
`LIMIT_MB` is 3.

`fetch_all()` in `app.py` waits two seconds.

`save_all()` in `app.py` does nothing.

| Key | Default |
|---|---|
| `timeout` | 30 |
| `colour` | red |

Run `npm run build`, or `make lint`.

The steps are in `lib/steps.py`.

The third is `lib/steps.py:5`.
"""
FILES = {
    "notes.md": NOTES,
    "CHANGELOG.md": NOTES,
    "app.py": APP,
    "lib/steps.py": CODE,
    "config.yaml": "timeout: 30\ncolour: red\n",
    "package.json": '{"scripts": {\n"build": "tsc"\n}}\n',
    "Makefile": "lint:\n\truff\n\nship:\n\ttrue\n",
}


def selected(sandbox, revision="HEAD"):
    passages = Survey(sandbox.project(), revision).passages
    return [f"{each.document.path}:{each.lines[0]}{' false' * each.is_false}" for each in passages]


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({}, []),
        ({"other.py": "x = 1\n"}, []),
        ({"package.json": '{"scripts": {\n"pre-build": "a",\n"build:web": "b",\n"build": "tsc"\n}}\n'}, []),
        ({"app.py": APP.replace("    pass", "    # soon\n    pass")}, []),
        ({"app.py": APP.replace("\n", "\r\n")}, []),
        ({"Makefile": FILES["Makefile"].replace("true", "false")}, []),
        ({"app.py": APP[APP.index("def save") :] + APP[: APP.index("def save")]}, []),
        ({"app.py": APP.replace("= 3", "= 5")}, ["1 false"]),
        ({"app.py": APP.replace("wait(2)", "wait(9)")}, ["3"]),
        ({"app.py": APP.replace("save_all", "store_all")}, ["5 false"]),
        ({"app.py": APP[: APP.index("def save")], "new.py": APP[APP.index("def save") :]}, ["5 false"]),
        ({"config.yaml": "timeout: 60\ncolour: red\n"}, ["9 false"]),
        ({"config.yaml": "timeout: 30\n"}, ["10 false"]),
        ({"package.json": '{"scripts": {\n"compile": "tsc"\n}}\n'}, ["12 false"]),
        ({"Makefile": FILES["Makefile"].replace("ruff", "mypy")}, ["12"]),
        ({"lib/steps.py": CODE + "x = 1\n"}, ["14"]),
        ({"lib/steps.py": "x = 1\n" + CODE}, ["14", "16 false"]),
        ({"lib/steps.py": None}, ["14 false", "16 false"]),
    ],
)
def test_only_touched_passages_are_selected(sandbox, change, lines):
    assert selected(sandbox.commit(FILES).write(change)) == [f"notes.md:{line}" for line in lines]


def test_an_unstaged_rename_is_seen_as_one(sandbox):
    sandbox.commit({"a.md": "See `lib/`.\n\nCall `step_1()`.\n", "lib/steps.py": CODE})
    [passage] = Survey(sandbox.write({"lib/steps.py": None, "src/steps.py": CODE}).project(), "HEAD").passages
    assert (passage.touches[0].kind, "was renamed to `src" in passage.touches[0].cause.reason) == ("file", True)


def test_a_new_file_counts(sandbox):
    sandbox.commit({"a.md": "There is no `--quiet` yet.\n"}).write({"cli.py": 'parser.add_argument("--quiet")\n'})
    assert selected(sandbox) == ["a.md:1"]


def test_a_name_that_many_files_define_needs_its_file(sandbox):
    code = {f"m{n}.py": "def set_up():\n    a = 1\n" for n in range(5)}
    sandbox.commit({"a.md": "Write a `set_up()`.\n\nSee `set_up()` in `m0.py`.\n", **code})
    assert selected(sandbox.write({"m0.py": "def set_up():\n    a = 2\n"})) == ["a.md:3"]


def test_a_file_that_many_passages_name_is_named_in_passing(sandbox):
    sandbox.commit({"a.md": "See `a.py`.\n\n" * 9, "a.py": CODE}).write({"a.py": CODE + "x = 1\n"})
    assert selected(sandbox) == []


@pytest.mark.parametrize(("length", "first"), [(10, 1), (11, 9)])
def test_of_a_long_paragraph_only_the_lines_at_the_claim_are_taken(renamed, length, first):
    renamed.write({"docs/setup.md": "Words.\n" * (length - 1) + "Use `--mode`.\n"})
    assert selected(renamed) == [f"docs/setup.md:{first} false"]


def test_the_revision_is_where_the_change_starts(renamed):
    assert selected(renamed.commit()) == []
    assert selected(renamed, "HEAD~1") == ["docs/setup.md:3 false"]


@pytest.mark.parametrize(
    "files",
    [
        {"docs/setup.md": "x\n\nUse ~~`--mode`~~.\n"},
        {"docs/setup.md": "x\n\nUse `--mode`. <!-- doc-check: ignore[unknown-flag] -->\n"},
        {".doc-check.toml": '[rules]\nunknown-flag = "off"\n'},
    ],
)
def test_what_the_rules_excuse_is_not_called_false(renamed, files):
    assert selected(renamed.write(files)) == ["docs/setup.md:3"]


def test_text_and_json(renamed):
    done = renamed.run("doc-check", "affected", cwd="docs")
    assert done.returncode == 0
    assert done.stdout.startswith("setup.md:3: false\n  3 | Run `python configure.py --mode dev`.\n")
    assert '    +parser.add_argument("--profile")\n' in done.stdout
    report = json.loads(renamed.run("doc-check", "affected", "--format", "json").stdout)
    [passage] = report["passages"]
    [claim] = passage["claims"]
    assert (report["version"], report["files"], report["lines"]) == (1, 2, 10)
    assert (passage["path"], passage["line"], passage["false"]) == ("docs/setup.md", 3, True)
    assert (claim["kind"], claim["claim"], claim["hunk"]["path"]) == ("flag", "--mode", "configure.py")
    assert claim["hunk"]["diff"].startswith("@@ -1,3 +1,3 @@\n")


def test_escapes_and_odd_names_stay_text(renamed):
    renamed.write({"-a b\n\udcff.md": "Use `--mode` \x1b[31m[bold].\n"})
    output = renamed.run("doc-check", "affected").stdout
    assert "-a b\\n\\udcff.md:1: false\n  1 | Use `--mode` \\x1b[31m[bold].\n" in output


@pytest.mark.parametrize("revision", ["nope", "--output=out", "HEAD\nHEAD", "HEAD:README.md", ""])
def test_a_bad_revision_is_data(renamed, revision):
    before = renamed.snapshot()
    done = renamed.run("doc-check", "affected", "--", revision)
    assert (done.returncode, renamed.snapshot()) == (2, before)
    assert "does not name one commit" in done.stderr


def test_no_program_that_the_repository_names_is_run(renamed):
    for key in "filter.x.clean", "diff.x.textconv", "diff.x.command":
        renamed.git("config", key, "touch ran")
    assert selected(renamed.write({".gitattributes": "* filter=x diff=x\n"})) == ["docs/setup.md:3 false"]
    assert "ran" not in renamed.snapshot()


def test_a_run_that_could_not_look_is_not_green(renamed, tmp_path):
    no_git = Sandbox(tmp_path / "plain", git=False).write({"a.md": "x\n"})
    no_documents = Sandbox(tmp_path / "bare").commit({"a.py": ""})
    too_long = renamed.write({"long.md": "x" * 60_000})
    for project, cause in (no_git, "not in a git repository"), (no_documents, "no Markdown"), (too_long, "long.md"):
        done = project.run("doc-check", "affected")
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_citation_that_was_mended_for_the_change_is_not_touched(sandbox):
    sandbox.commit({"a.md": "See `a.py:5`.\n", "a.py": CODE})
    assert selected(sandbox.write({"a.md": "See `a.py:6`.\n", "a.py": "x = 1\n" + CODE})) == []


@pytest.mark.parametrize(("word", "reasons"), [("sqlite", ["`a.py` no longer has `sqlite`"]), ("red", [])])
def test_a_word_that_an_edited_file_lost_touches_the_passage(sandbox, word, reasons):
    sandbox.commit({"a.md": f"`step_1()` in `a.py` uses {word}.\n", "a.py": f"{CODE}x = '{word}'\n"})
    passages = Survey(sandbox.write({"a.py": f"{CODE}x = 1\n"}).project(), "HEAD").passages
    assert [passage.touches[0].cause.reason for passage in passages] == reasons


def test_a_deleted_file_touches_a_passage_that_no_rule_reports(sandbox):
    sandbox.commit({"a.md": "See `seed.json`.\n\nSee `b.json`.\n", "data/seed.json": "{}", "data/b.json": "[]"})
    assert selected(sandbox.write({"data/seed.json": None})) == ["a.md:1"]


def test_of_a_long_hunk_only_the_part_at_the_claim_is_shown(sandbox):
    code = "".join(f"LIMIT_{n} = 'a'\n" for n in range(6000))
    sandbox.commit({"a.md": "Mind `LIMIT_3000`.\n", "a.py": code}).write({"a.py": code.replace("'a'", "'b'")})
    [passage] = Survey(sandbox.project(), "HEAD").passages
    header, *lines = passage.touches[0].cause.hunk.diff.split("\n")
    assert header == "@@ -2993,16 +2993,16 @@"
    assert (len(lines), "+LIMIT_3000 = 'b'" in lines) == (32, True)


def test_before_the_first_commit_all_is_new(sandbox):
    assert selected(sandbox.write({"a.md": "Call `step_1()`.\n", "a.py": CODE})) == ["a.md:1"]

import pytest

FLAG = 'parser.add_argument("--mode")\n'
FUNCTION = "def load_settings():\n    pass\n"
CALL = "Call `load_settings()`.\n"
KEY = "pool_size: 3\n"
SKILL = ".claude/skills/setup/SKILL.md"
MANIFEST = {"pyproject.toml": '[project]\nname = "shop"\n\n[project.scripts]\ntill = "app.cli:main"\n'}


def spots(sandbox):
    return sandbox.spots("unknown-flag") + sandbox.spots("unknown-symbol")


def count(sandbox, text, path, code, left="", document="CLAUDE.md", beside=None):
    """The findings once `path` has gone from holding `code` to holding `left`."""
    sandbox.commit({document: text + "\n", "AGENTS.md": "x\n", path: code, **(beside or {})}).commit({path: left})
    return len(spots(sandbox))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`shop --mode`", 1),
        ("`till --mode`", 1),
        ("`uv run till --mode`", 1),
        ("`python -m app.cli --mode`", 1),
        ("`wrapper --mode`", 1),
        ("`npm run dev --mode`", 1),
        ("`--mode`", 1),
        ("`finder query --mode`", 0),
        ("`uvx finder --mode`", 0),
        ("```text\nfinder query --mode\n```", 0),
        ("`/review --mode`", 0),
        ("```\n/team:review [target] [--mode]\n```", 0),
        ("Run `finder --mode`.\n\n`--mode` is needed.", 0),
    ],
)
def test_whose_flag_it_is(sandbox, text, expected):
    assert count(sandbox, text, "app/cli.py", FLAG, beside={**MANIFEST, "bin/wrapper": "x\n"}) == expected


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("package.json", '{"name": "@acme/till"}'),
        ("package.json", '{"bin": {"till": "./dist/main.js"}}'),
        ("Cargo.toml", '[[bin]]\nname = "till"\n'),
        ("go.mod", "module example.com/till\n"),
    ],
)
def test_a_manifest_names_the_program(sandbox, manifest, text):
    assert count(sandbox, "`till --mode`", "cli.py", FLAG, document=SKILL, beside={manifest: text}) == 1


@pytest.mark.parametrize(
    ("text", "path", "code", "expected"),
    [
        ("Run `python cli.py --mode dev`.", "cli.py", FLAG, 1),
        ("If `--mode` is given, go on.", "cli.py", FLAG, 0),
        (CALL, "a.py", FUNCTION, 1),
        ("Ask the tool `load_settings`.", "a.py", FUNCTION, 0),
        ("Edit `api/a.py`.\n\nUse `load_settings`.", "api/a.py", FUNCTION, 1),
        ("Edit `web/a.py`.\n\nUse `load_settings`.", "api/a.py", FUNCTION, 0),
        ("```python\nload_settings()\n```", "a.py", FUNCTION, 0),
        ("```yaml\npool_size: 5\n```", "app.yaml", KEY, 0),
    ],
)
def test_a_skill_needs_a_tie_to_the_file(sandbox, text, path, code, expected):
    assert count(sandbox, text, path, code, document=SKILL) == expected


@pytest.mark.parametrize(
    ("text", "path", "code", "expected"),
    [
        (CALL, "a.py", FUNCTION, 1),
        ("`load_settings()` reads `a.py`.", "a.py", FUNCTION, 0),
        ("```python\nload_settings()\n```", "a.py", FUNCTION, 0),
        (CALL, "old/a.py", FUNCTION, 0),
        ("Use `Client`.", "a.py", "class Client:\n    pass\n", 0),
        ("Set `pool_size`.", "app.yaml", KEY, 0),
        ("Run `python tool/cli.py --mode dev`.\n\n`--mode` is needed.", "tool/cli.py", FLAG, 0),
        ("Run `till --mode dev`.", "cmd/till/cli.py", FLAG, 1),
    ],
)
def test_names_of_a_deleted_file(sandbox, text, path, code, expected):
    assert count(sandbox, text, path, code, left=None) == expected


def test_a_key_in_a_listing_is_not_a_function(sandbox):
    assert count(sandbox, "```toml\nload_settings = true\n```", "a.py", FUNCTION) == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do NOT use `load_settings()`.", 0),
        ("It is shared, **not** a local `_load`/`load_settings()`.", 0),
        ("`load_settings()` was slow.", 0),
        ("- #412: retries in `load_settings()`", 0),
        ("Do not start before you call `load_settings()`.", 1),
    ],
)
def test_records_and_warnings_stay_true(sandbox, text, expected):
    assert count(sandbox, text, "a.py", FUNCTION) == expected


@pytest.mark.parametrize(("left", "expected"), [("", ["CLAUDE.md:1:7 warning"]), (None, [])])
def test_words_written_after_the_drop_count_only_until_they_are_committed(sandbox, left, expected):
    sandbox.commit({"a.py": FUNCTION}).commit({"a.py": left})
    assert spots(sandbox.write({"CLAUDE.md": CALL})) == expected
    assert spots(sandbox.commit({"CLAUDE.md": CALL})) == []


def test_words_committed_with_the_drop_count(sandbox):
    sandbox.commit({"a.py": FUNCTION}).commit({"a.py": "", "CLAUDE.md": CALL})
    assert spots(sandbox) == ["CLAUDE.md:1:7 warning"]


def test_a_later_command_that_runs_the_script_counts(sandbox):
    sandbox.commit({"cli.py": FLAG}).commit({"cli.py": ""}).commit({"CLAUDE.md": "`python cli.py --mode`\n"})
    assert spots(sandbox) == ["CLAUDE.md:1:16 warning"]

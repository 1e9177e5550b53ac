"""References judged by the work tree alone."""

import unicodedata

import pytest

RULE = "broken-reference"
PROJECT = {
    ".gitignore": "local/\n",
    "docs/guide.md": "# Guide\n",
    "docs/my plan.md": "",
    "docs/café.md": "",
    "packages/api/src/routes/user.ts": "",
    "src/app.py": "",
    "src/cli.py": "",
    "src/store.py": "STATE = 'progress.json'\n",
}


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("[a](docs/gone.md)", "error"),
        ("![a][m]\n\n[m]: img/map.png", "error"),
        ('<img src="img/map.png">', "error"),
        ("[a](Docs/Guide.md)", "error"),
        ("[a](/Users/someone/shop/docs/guide.md)", "error"),
        ("See `src/gone.py`.", "warning"),
        ("See `src/\ngone.py`.", "warning"),
        ("See `src\\gone.py`.", "warning"),
        ("설정은 docs/gone.md를 참고.", "warning"),
        ("| File |\n|---|\n| src/gone.py |", "warning"),
        ("```sh\ncd src\npython tools/gone.py\n./start.sh\n```", "warning"),
        ("- `app.py`: the app\n- `cli.py`: commands\n- `jobs.py`: creates jobs", "warning"),
        ("## API (`packages/api`)\n\nSee `src/routes/cart.ts`.", "warning"),
        ("```\nshop/\n├── src/\n│   ├── app.py\n│   └── guide.md\n└── docs/\n```", "warning"),
        ("```\nsrc/\n  app.py     the app\n  cli.py\n  gone.py\n```", "warning"),
        ("[[gone-note]]", "warning"),
    ],
)
def test_reported(sandbox, text, severity):
    assert [found.severity for found in sandbox.write({**PROJECT, "CLAUDE.md": text}).findings(RULE)] == [severity]


@pytest.mark.parametrize(
    "text",
    [
        "[a](docs/my%20plan.md) [b](<docs/my plan.md>) [c](/docs/) [d](docs/guide.md?plain=1) [e](docs/guide)",
        "[a](https://example.invalid/x.md) [b](../../issues) [c](url) [d](local/notes.md) [e](docs/{name}.md)",
        unicodedata.normalize("NFD", "[a](docs/café.md)"),
        "`routes/user.ts`, `user.ts`, `src\\app.py`, `src/app.py::main`, `src/app` and [[Guide]]",
        "`local/a.py`, `dist/index.js`, `src/<name>.py`, `src/my_module.py`, `docs/YYYY-MM-DD.md`, `src/progress.json`",
        "`Node.js`, `application/json`, `origin/main`, `GET /api/users`, `/compact`, `@scope/pkg`, src/__init__.py",
        "Create `src/jobs.py`. Name it well, e.g. `src/tasks.py`. Read `docs/notes.md` if it exists.",
        "`src/jobs.py` (planned). `src/tasks.py`를 생성한다.",
        "Tests are in `src/` (not `src/tests/`). In the other repository, see `src/jobs.py`.",
        "```sh\ntouch src/jobs.py\npython src/jobs.py\ncd ~/elsewhere\npython src/x_y.py\n```",
        "```markdown\n[a](gone.md)\n```\n\nWrite `[text](target.md)`.\n\n[Note]: later",
        "```\nmy-app/\n├── src/\n│   ├── app.py\n│   └── gone.py\n```",
        "`src/jobs.py` (to build)\n\n## Target layout\n\n```\nsrc/\n├── app.py\n├── cli.py\n└── gone.py\n```",
        "```\nsrc/\n├── app.py\n│   routes: one for each page\n└── cli.py\n```",
        "A port of their `src/jobs.py`. Drop the files into `src/data/`.",
        "Put `src/x.test.py` beside `src/x.py`. When `docs/review.md` is present, read it.",
        "## Changelog\n\n- Reworked `src/gone.py`",
    ],
)
def test_silent(sandbox, text):
    assert sandbox.write({**PROJECT, "CLAUDE.md": text}).findings(RULE) == []


def test_registered_names_are_errors_even_in_history(sandbox):
    text = "`b-plan.md`, `.claude/notes.md`, `a-plan.md`\n"
    sandbox.write({".doc-check.toml": 'registered = ["*-plan.md"]', ".claude/x/a-plan.md": "", "CLAUDE.md": text})
    assert sandbox.write({".claude/archive/old.md": text}).places(RULE) == [
        ".claude/archive/old.md:1 error",
        "CLAUDE.md:1 error",
        "CLAUDE.md:1 warning",
    ]


def test_a_skill_for_any_project_is_left_alone(sandbox):
    sandbox.write({**PROJECT, ".claude/skills/s/SKILL.md": "Open `src/index.ts`.\n\nRun `scripts/go.sh`.\n"})
    assert sandbox.write({".claude/skills/s/scripts/other.sh": ""}).places(RULE) == [
        ".claude/skills/s/SKILL.md:3 warning"
    ]


def test_link_from_the_wrong_base_is_fixed(sandbox):
    [found] = sandbox.write({**PROJECT, ".claude/a.md": "[a](docs/guide.md)"}).findings(RULE)
    assert "`../docs/guide.md`" in found.message
    assert sandbox.fixes() == {".claude/a.md": "[a](../docs/guide.md)"}


def test_letter_case_is_fixed(sandbox):
    sandbox.write({**PROJECT, "CLAUDE.md": "[a](./Docs/My%20Plan.md#x) `SRC/app.py`"})
    assert sandbox.fixes() == {"CLAUDE.md": "[a](./docs/my%20plan.md#x) `src/app.py`"}


def test_cursor_links_start_at_the_root(sandbox):
    sandbox.write({**PROJECT, ".cursor/rules/a.mdc": "[a](mdc:src/app.py)\n[b](mdc:src/gone.py)\n[c](mdc:SRC/app.py)"})
    assert sandbox.places(RULE) == [".cursor/rules/a.mdc:2 error", ".cursor/rules/a.mdc:3 error"]
    assert sandbox.fixes()[".cursor/rules/a.mdc"].endswith("[c](mdc:src/app.py)")


def test_a_cursor_link_starts_at_the_root_in_any_file(sandbox):
    sandbox.write({**PROJECT, ".claude/CLAUDE.md": "[a](mdc:src/app.py)\n[b](mdc:src/gone.py)\n"})
    assert sandbox.places(RULE) == [".claude/CLAUDE.md:2 error"]


def test_letter_case_is_not_mended_in_a_bare_name_of_a_skill(sandbox):
    text = "`NOTES.md` is the scratchpad.\n"
    sandbox.write({"notes.md": "", "CLAUDE.md": text, ".claude/skills/teach/SKILL.md": text})
    assert sandbox.fixes() == {"CLAUDE.md": "`notes.md` is the scratchpad.\n"}

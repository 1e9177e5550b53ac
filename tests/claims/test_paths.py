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
    ("text", "spots"),
    [
        ("[a](docs/gone.md)", ["1:5 error"]),
        ("![a][m]\n\n[m]: img/map.png", ["3:6 error"]),
        ('<img src="img/map.png">', ["1:11 error"]),
        ("[a](Docs/Guide.md)", ["1:5 error"]),
        ("[a](/Users/someone/shop/docs/guide.md)", ["1:5 error"]),
        ("It scales[^n].\n\n[^n]: [notes](gone.md)", ["3:15 error"]),
        ("From $5 in [a](gone.md) to $6, or `$a` [b](lost.md) `b$`.", ["1:16 error", "1:44 error"]),
        ("See `src/gone.py`.", ["1:6 warning"]),
        ("See `src/\ngone.py`.", ["1:6 warning"]),
        ("See `src\\gone.py`.", ["1:6 warning"]),
        ("설정은 docs/gone.md를 참고.", ["1:5 warning"]),
        ("| File |\n|---|\n| src/gone.py |", ["3:3 warning"]),
        ("```sh\n./start.sh\ncd src\npython tools/gone.py\n```", ["2:1 warning"]),
        ('```sh\npython "$CLAUDE_PROJECT_DIR"/src/gone.py\n```', ["2:30 warning"]),
        ("- `app.py`: the app\n- `cli.py`: commands\n- `jobs.py`: creates jobs", ["3:4 warning"]),
        ("```\nshop/\n├── src/\n│   ├── app.py\n│   └── gone.py\n└── docs/\n```", ["5:9 warning"]),
        ("```\nsrc/\n  app.py     the app\n  cli.py\n  gone.py\n```", ["5:3 warning"]),
        ("```\nshop/\n├── docs/\n├── api/\n└── user.ts\n```", ["4:5 warning", "5:5 warning"]),
        ('```mermaid\ngraph TD\n  A[src/app.py] --> B["Jobs<br/>src/gone.py"]\n```', ["3:33 warning"]),
        ("[a](github.com/shop/shop)", ["1:5 error"]),
        ("See `web/routes/user.ts`.", ["1:6 warning"]),
        ("```sh\n$ python src/gone.py\npython src/shown.py\n```", ["2:10 warning"]),
        ("```sh\ncat <<END\npython src/shown.py\nEND\nA=1 sudo python src/gone.py\n```", ["5:17 warning"]),
        ("To add a page, look at how `packages/api/src/store.py` does it.", ["1:29 warning"]),
        ("[[gone-note]]", ["1:3 warning"]),
    ],
)
def test_reported(sandbox, text, spots):
    assert sandbox.write({**PROJECT, "CLAUDE.md": text}).spots(RULE) == [f"CLAUDE.md:{spot}" for spot in spots]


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
        "## Target layout\n\n```\nsrc/\n├── app.py\n├── cli.py\n└── gone.py\n```",
        "```\nsrc/\n├── app.py\n│   routes: one for each page\n└── cli.py\n```",
        "A port of their `src/jobs.py`.",
        "Put `src/x.test.py` beside `src/x.py`. When `docs/review.md` is present, read it.",
        "It scales[^n].\n\n[^n]: Unverified.",
        "Example: [a](docs/gone.md). [b](/guide.html) [c](/pricing)",
        "Hay mucho que decir de la idea de tener un `src/jobs.py` en el proyecto.",
        "```sh\npytest src/test_one.py\n```",
        "Inline $f[x](y.z)$ and $g [x](a.md)$.\n\n$$\na [i](b.md) [[1]]\n$$",
        "```\nsrc/\n├── app.py      ← a copy of the top-level\n│                 docs/ (kept in step)\n└── cli.py\n```",
        "```\nsrc/\n  app.py起動\n  cli.py\n  store.py\n```",
        "```sh\ncat <<END\npython src/shown.py\n```",
        "```\nsrc/\n├── app.py\n│   └── helpers.py\n\n└── cli.py\n```",
        "`${CLAUDE_SKILL_DIR}/a.py` and `${CLAUDE_PLUGIN_ROOT}/a.py` are in no skill.",
        "[[guide^intro]] [[guide#^intro]] [[guide\\|the guide]] [a](docs/guide.md#^intro)",
    ],
)
def test_silent(sandbox, text):
    assert sandbox.write({**PROJECT, "CLAUDE.md": text}).findings(RULE) == []


def test_registered_names_are_errors_even_in_history(sandbox):
    text = "`b-plan.md`, `.claude/notes.md`, `a-plan.md`\n"
    sandbox.write({".doc-check.toml": 'registered = ["*-plan.md"]', ".claude/x/a-plan.md": "", "CLAUDE.md": text})
    assert sandbox.write({".claude/archive/old.md": text}).spots(RULE) == [
        ".claude/archive/old.md:1:2 error",
        "CLAUDE.md:1:2 error",
    ]


def test_a_registered_name_that_git_saw_go_is_an_error_in_a_skill_too(sandbox):
    files = {".doc-check.toml": 'registered = ["*-plan.md"]', ".claude/commands/go.md": "`a-plan.md`, `<b>-plan.md`"}
    sandbox.commit({**files, "a-plan.md": "A\n"}).commit({"a-plan.md": None})
    assert sandbox.spots(RULE) == [".claude/commands/go.md:1:2 error"]


def test_a_skill_for_any_project_is_left_alone(sandbox):
    sandbox.write({**PROJECT, ".claude/skills/s/SKILL.md": "Open `src/index.ts`.\n\nRun `scripts/go.sh`.\n"})
    assert sandbox.write({".claude/skills/s/scripts/other.sh": ""}).spots(RULE) == [
        ".claude/skills/s/SKILL.md:3:6 warning"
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
    assert sandbox.spots(RULE) == [".cursor/rules/a.mdc:2:9 error", ".cursor/rules/a.mdc:3:9 error"]
    assert sandbox.fixes()[".cursor/rules/a.mdc"].endswith("[c](mdc:src/app.py)")


def test_a_cursor_link_starts_at_the_root_in_any_file(sandbox):
    sandbox.write({**PROJECT, ".claude/CLAUDE.md": "[a](mdc:src/app.py)\n[b](mdc:src/gone.py)\n"})
    assert sandbox.spots(RULE) == [".claude/CLAUDE.md:2:9 error"]


@pytest.mark.parametrize(
    ("written", "right"),
    [
        (r"..\docs\guide.md", "../docs/guide.md"),
        (r"..\.claude\b.md", "b.md"),
        (r"sub\_c.md", "sub/_c.md"),
        ("../docs/guide.md.", "../docs/guide.md"),
        ("../docs./guide.md", "../docs/guide.md"),
    ],
)
def test_a_link_that_only_windows_follows_is_an_error_with_a_fix(sandbox, written, right):
    sandbox.write({**PROJECT, ".claude/a.md": f"[a]({written})", ".claude/b.md": "", ".claude/sub/_c.md": ""})
    [found] = sandbox.findings(RULE)
    assert (found.severity, found.message.startswith(f"`{written}` breaks on Linux")) == ("error", True)
    assert sandbox.fixes() == {".claude/a.md": f"[a]({right})"}


def test_a_label_that_is_right_from_the_root_stays(sandbox):
    sandbox.write({**PROJECT, ".claude/a.md": "[docs/guide.md](docs/guide.md)"})
    assert sandbox.fixes() == {".claude/a.md": "[docs/guide.md](../docs/guide.md)"}


def test_a_lone_readme_may_mean_a_missing_neighbour(sandbox):
    sandbox.write({"README.md": "", ".claude/a.md": "[a](README.md)"})
    assert (sandbox.spots(RULE), sandbox.fixes()) == ([".claude/a.md:1:5 error"], {})


@pytest.mark.parametrize("variable", ["${CLAUDE_SKILL_DIR}", "{baseDir}", "${CLAUDE_PLUGIN_ROOT}/skills/s"])
def test_a_variable_stands_for_the_folder_of_the_skill_or_plug_in(sandbox, variable):
    text = f"Run `{variable}/scripts/go.py`.\n\nRun {variable}/scripts/gone.py next.\n"
    sandbox.write({"kit/.claude-plugin/plugin.json": "{}", "kit/skills/s/scripts/go.py": "", "scripts/gone.py": ""})
    [found] = sandbox.write({"kit/skills/s/SKILL.md": text}).findings(RULE, ["kit/skills/s/SKILL.md"])
    assert (found.span.line, found.span.column, found.severity) == (3, variable.index("}") + 7, "warning")


def test_obsidian_finds_a_link_by_its_shortest_path_and_a_heading_by_its_title(sandbox):
    sandbox.write({"wiki/deep/guide.md": "## Set up\n", "CLAUDE.md": "[a](guide.md#Set%20up) [b](deep/guide)"})
    assert len(sandbox.findings(RULE)) == 2
    assert sandbox.write({".obsidian/app.json": "{}"}).findings() == []


@pytest.mark.parametrize(
    ("document", "text", "severities"),
    [
        (".claude/skills/s/SKILL.md", "[a](../../../docs/theirs.md) [[their-note]]", []),
        (".claude/skills/s/SKILL.md", "[a](../../../guide.md)", ["warning"]),
        (".claude/commands/go.md", "See `src/gone.py`.", []),
        (".claude/commands/go.md", "`src/app.py`, `src/cli.py`, `src/store.py`.\n\nSee `src/gone.py`.", ["warning"]),
        (".claude/commands/go.md", "- `src/app.py`\n- `src/cli.py`\n- `api/gone.py`", ["warning"]),
        (".claude/commands/go.md", "- `src/app.py`\n- `src/cli.py`\n- `crates/gone.rs`", []),
        ("CLAUDE.md", "- `src/app.py`\n- `src/cli.py`\n- `crates/gone.rs`", ["warning"]),
        ("CLAUDE.md", "```\n├── src/\n│   └── routes/\n│       └── user.ts\n└── docs/\n```", []),
        ("CLAUDE.md", "Write [[Some Note]] to link. See [[a=b]].", []),
        ("CLAUDE.md", "```\nsrc/\n├── app.py\n├── cli.py\n└── sample.json\n```", []),
        ("CLAUDE.md", "```\nsrc/\n├── app.py\n├── a.py\n├── b.py\n└── c.py\n```", []),
        ("CLAUDE.md", "```\npackages/\n├── api/\n│   └── src/\n└── user.ts\n```", ["warning"]),
    ],
)
def test_what_never_existed_by_where_it_stands(sandbox, document, text, severities):
    assert [found.severity for found in sandbox.write({**PROJECT, document: text}).findings(RULE)] == severities


def test_a_registered_note_must_exist_for_a_wiki_link_too(sandbox):
    sandbox.write({".doc-check.toml": 'registered = ["*-plan.md"]', "a-plan.md": "", "CLAUDE.md": "[[b-plan]]"})
    assert sandbox.spots(RULE) == ["CLAUDE.md:1:3 error"]

"""`--agent`, `--prompt` and `--answer`."""

import json
import shlex

import pytest

from support import bullets

# Lines 1, 5, 9, 13, 15, 19 and 23 are headings.
TEXT = (
    "# Shop\n\nA shop.\n\n## Rules\n\nTabs.\n\n## Store\n\nIt has tables.\n\n"
    "## Drivers\n\n### Retries\n\nRetry twice.\n\n### Logs\n\nLog bytes.\n\n## Changes\n\n- Fixed the cart.\n"
)
NOTE = {"line": 9, "to": "note", "name": "store", "when": "Before you change the store"}
RULE = {"line": 15, "to": "rule", "name": "drivers", "paths": ["src/drivers/**"]}


def root_at(line):
    return {"line": line, "to": "root"}


@pytest.fixture
def answer(sandbox, tmp_path):
    sandbox.commit({"CLAUDE.md": TEXT, "src/drivers/a.py": ""})

    def saved(*entries):
        (tmp_path / "answer").write_text(f"Here it is:\n```json\n{json.dumps({'sections': entries})}\n```\n")
        return "--answer", str(tmp_path / "answer")

    return saved


def test_each_section_goes_where_the_answer_says(sandbox, split, answer):
    split(*answer(NOTE, RULE, {"line": 23, "to": "history"}), "--write")
    assert sandbox.read(".claude/notes/store.md") == "# Store\n\nIt has tables.\n"
    assert sandbox.read(".claude/rules/drivers.md") == (
        '---\npaths:\n  - "src/drivers/**"\n---\n\n# Drivers\n\n## Retries\n\nRetry twice.\n\n## Logs\n\nLog bytes.\n'
    )
    assert sandbox.read("CLAUDE.md").splitlines()[-3:] == [
        "- Before you change the store, read [store.md](.claude/notes/store.md): Store.",
        "- Before you work on `src/drivers/`, read [drivers.md](.claude/rules/drivers.md): Drivers, Retries, Logs.",
        "- To learn what changed and when, read [history.md](.claude/notes/history.md): Changes.",
    ]


def test_the_agent_gets_the_prompt_and_an_unsound_answer_goes_back_once(sandbox, split, answer, tmp_path):
    seen, good = shlex.quote(str(tmp_path / "seen")), shlex.quote(answer(NOTE, root_at(13))[1])
    prompt = split("--prompt")
    assert all(text in prompt for text in ("17| Retry twice.", "### Retries", "src/drivers/ 1", '- "rule"'))
    split("--agent", f"cat > {seen}; grep -q 'first answer' {seen} && cat {good} || echo Sure", "--write")
    assert (tmp_path / "seen").read_text().startswith(prompt)
    assert split.home("It has tables") == ".claude/notes/store.md"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--agent", "echo Sure"], "the answer is unsound"),
        (["--agent", "cat"], "the answer is unsound"),
        (["--agent", "exit 3"], "exit status 3"),
        (["--agent", "sleep 5", "--timeout", "0.1"], "timed out"),
    ],
)
def test_an_agent_that_gives_no_plan_writes_nothing(split, answer, options, said):
    assert said in split.refusal(*options)


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        (["9"], "must be an object"),
        ([{**NOTE, "line": 999}], "line 999 starts no section"),
        ([{**NOTE, "line": 11}], "line 11 starts no section"),
        ([{**NOTE, "to": "bin"}], "must be one of"),
        ([{**NOTE, "name": "../../outside"}], "no folder"),
        ([{**NOTE, "when": ""}], "has no `when`"),
        ([{**NOTE, "when": "x" * 400}], "one short phrase"),
        ([{**RULE, "paths": ["../**"]}], "within the project"),
        ([{**RULE, "paths": [3]}], "list of globs"),
        ([NOTE, root_at(9)], "two entries"),
    ],
)
def test_an_unsound_answer_is_refused_with_the_reason(split, answer, entries, said):
    assert said in split.refusal(*answer(*entries))


def test_the_answer_may_come_on_standard_input_in_an_envelope(sandbox, answer):
    envelope = json.dumps({"type": "result", "result": json.dumps({"sections": [NOTE, root_at(13)]})})
    assert sandbox.start("split-claude-md", "--answer", "-", "--write", stdin=envelope).returncode == 0
    assert "tables" not in sandbox.read("CLAUDE.md")


def test_when_stays_text(sandbox, split, answer):
    sandbox.write({"secret.md": "Hush.\n"})
    split(*answer({**NOTE, "when": "# @secret.md [x](y) <!-- `a<b>`\nor `"}, root_at(13)), "--write")
    assert "- \\# \\@secret.md \\[x\\](y) \\<!-- `a<b>` or \\`, read [store.md]" in sandbox.read("CLAUDE.md")
    assert "Hush" not in split.launch_text()


def test_a_heading_stays_over_a_subsection_that_stays(sandbox, split, answer):
    split(*answer(NOTE, root_at(19)), "--write")
    assert "## Drivers\n\n### Logs" in sandbox.read("CLAUDE.md")
    assert "## Drivers (continued)\n\n### Retries" in sandbox.read(".claude/notes/store.md")


@pytest.mark.parametrize(
    ("files", "rule", "said"),
    [
        ({}, {**RULE, "paths": ["gone/**"]}, "match no file"),
        ({"GEMINI.md": "@CLAUDE.md\n"}, RULE, "Gemini CLI reads CLAUDE.md"),
        ({"CLAUDE.md": TEXT.replace("Retry twice.", "<!-- split: keep -->")}, RULE, "marked `split: keep`"),
        ({"CLAUDE.md": TEXT.replace("- Fixed the cart.\n", bullets(200))}, {**RULE}, "over the line limit"),
        ({".gitignore": ".claude/\n"}, {**RULE, "paths": ["**/*.py"]}, "no subfolder holds all"),
        ({".gitignore": ".claude/\n", "src/drivers/AGENTS.md": "A.\n"}, RULE, "only one of"),
        ({".gitignore": ".claude/\nsrc/**/CLAUDE.md\n"}, RULE, "git ignores src/drivers/CLAUDE.md"),
        ({".gitignore": ".claude/\n", "src/drivers/CLAUDE.md": bullets(190)}, RULE, "over the line limit"),
    ],
)
def test_what_cannot_go_where_it_is_sent_stays_and_the_plan_says_so(sandbox, split, answer, files, rule, said):
    sandbox.write(files)
    assert said in split(*answer(NOTE, rule), "--write")
    assert "# Retries" in split.launch_text()


def test_where_git_ignores_dot_claude_a_rule_goes_to_its_folder(sandbox, split, answer):
    sandbox.write({".gitignore": ".claude/\n"})
    assert "one subfolder" in split("--prompt")
    split(*answer({**RULE, "paths": ["src/drivers/a.py"]}, root_at(23)), "--write")
    assert split.home("Retry twice") == "src/drivers/CLAUDE.md"


def test_a_folder_gets_an_agents_md_only_where_others_have_one(sandbox, split, answer):
    sandbox.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": TEXT})
    assert '- "rule"' not in split("--prompt")
    sandbox.write({"web/AGENTS.md": "Web.\n", "src/drivers/AGENTS.override.md": "Mine.\n"})
    assert "Codex skips it" in split(*answer(NOTE, RULE, root_at(23)))
    sandbox.write({"src/drivers/AGENTS.override.md": None})
    assert "Codex gets it only when started in src/drivers/" in split(*answer(RULE, root_at(23)), "--write")
    assert split.home("Retry twice") == "src/drivers/AGENTS.md"
    assert sandbox.read("src/drivers/CLAUDE.md") == "@AGENTS.md\n"


def test_many_rule_files_share_one_line(sandbox, split, answer):
    split(*answer(*({**RULE, "line": line, "name": f"r{line}"} for line in (5, 9, 15, 19))), "--write")
    assert sandbox.read("CLAUDE.md").count(".claude/rules/") == 1


def test_a_long_section_is_cut_with_each_lead_in_beside_its_list(sandbox, split, answer):
    first, second = bullets(40, "- One {n}."), bullets(40, "- Two {n}.")
    sandbox.write({"CLAUDE.md": f"# Shop\n\n## Store\n\n{first}\nThe hosts:\n\n* Till\n\nTabs.\n\n{second}"})
    assert "may also start at 5, 46, 50, 52]" in split("--prompt")
    split(*answer({**NOTE, "line": 5}, root_at(48), {**NOTE, "line": 52}), "--write")
    assert "The hosts:\n\n* Till" in sandbox.read("CLAUDE.md")
    assert "- One 40.\n\n<!-- -->\n\n- Two 1." in sandbox.read(".claude/notes/store.md")


def test_an_element_is_not_cut_at_a_heading_inside_it(sandbox, split, answer):
    sandbox.write({"CLAUDE.md": TEXT.replace("It has tables.", "<details>").replace("Retry twice.", "</details>")})
    assert "cannot be cut at 15" in split(*answer(NOTE, root_at(15), {**NOTE, "line": 23}), "--write")
    assert "<details>" in sandbox.read("CLAUDE.md")


def test_sessions_go_to_logs(sandbox, split, answer):
    log = "".join(f"### 2026-04-0{n}\n\nDid thing {n}.\n\n" for n in (1, 2, 3))
    sandbox.write({"CLAUDE.md": f"# Shop\n\n## Work log\n\nNewest last.\n\n{log}### Older\n\nLost.\n"})
    split(*answer({"line": 3, "to": "history"}), "--write")
    assert split.home("Did thing 2") == ".claude/session/2026-04-02.md"
    assert split.home("Lost.") == ".claude/notes/history.md"
    assert "Newest last.\n\nPast sessions are in" in sandbox.read("CLAUDE.md")


def test_a_later_answer_may_add_to_a_note_and_to_its_pointer(sandbox, split, answer):
    split(*answer(NOTE, root_at(13)), "--write")
    assert "An earlier split made these files: store" in split("--prompt")
    split(
        *answer({"line": 9, "to": "note", "name": "store", "when": "Before you add a driver"}, root_at(19)), "--write"
    )
    line = (
        "- Before you add a driver / Before you change the store, read [store.md](.claude/notes/store.md): Store, Dri"
    )
    assert line in sandbox.read("CLAUDE.md")

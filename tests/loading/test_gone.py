"""Slash commands, skills, subagents and hook scripts that are gone."""

import json

import pytest

from doc_check.loading.gone_entries import gone_entries
from doc_check.loading.hook_scripts import missing_hook_scripts
from support import CODE

DEFINED = {
    ".claude/commands/ops/tour.md": "Show the code.\n",
    ".claude/commands/review.md": "Review it.\n",
    ".claude/skills/file-ticket/SKILL.md": "File one.\n",
    ".claude/agents/bug-hunter.md": "Hunt.\n",
}


def gone(sandbox):
    project = sandbox.project()
    found = gone_entries(project.repo, project.listings, project.documents(["CLAUDE.md"]))
    return [(each.kind, each.name, each.successor) for each in found]


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("Start with `/ops:tour`.", "command", "ops:tour"),
        ("```\n/project:ops:tour src\n```", "command", "ops:tour"),
        ("Run /file-ticket first.", "skill", "file-ticket"),
        ("Use the `file-ticket` skill.", "skill", "file-ticket"),
        ("Ask the bug-hunter subagent.", "subagent", "bug-hunter"),
        ("Ask @agent-bug-hunter.", "subagent", "bug-hunter"),
        ("## Subagents\n\n- **bug-hunter**: finds bugs", "subagent", "bug-hunter"),
        ("Run `/review` and `/mine`.", None, None),
        ("Call `GET /tour`, or see `/tour/index.html`.", None, None),
        ('```yaml\nurl: "/tour"\n```', None, None),
        ("The label is `bug-hunter`.", None, None),
        ("`/ops:tour` was removed.", None, None),
    ],
)
def test_a_cited_name_that_git_shows_to_be_gone(sandbox, text, kind, name):
    sandbox.commit({"CLAUDE.md": text, **DEFINED}).commit(dict.fromkeys(DEFINED))
    assert gone(sandbox) == ([(kind, name, None)] if kind else [])


@pytest.mark.parametrize(
    ("new", "found"),
    [
        (".claude/commands/walk.md", [("command", "tour", "walk")]),
        (".claude/commands/ops/tour.md", []),
        ("archive/commands/tour.md", [("command", "tour", None)]),
        (".claude/skills/tour/SKILL.md", []),
        ("plugin/commands/tour.md", []),
    ],
)
def test_a_command_that_moved(sandbox, new, found):
    sandbox.commit({"CLAUDE.md": "Run `/tour`.\n", ".claude/commands/tour.md": CODE})
    assert gone(sandbox.commit({".claude/commands/tour.md": None, new: CODE})) == found


def test_a_name_written_after_it_went_comes_from_elsewhere(sandbox):
    sandbox.commit({"CLAUDE.md": "Text.\n", **DEFINED}).commit(dict.fromkeys(DEFINED))
    assert gone(sandbox.commit({"CLAUDE.md": "Run `/file-ticket`.\n"})) == []


def settings(command):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
    return {".claude/settings.json": json.dumps({"hooks": hooks}, indent=2)}


@pytest.mark.parametrize(
    ("command", "is_missing"),
    [
        ('"$CLAUDE_PROJECT_DIR"/tools/gone.sh', True),
        ('uv run "${CLAUDE_PROJECT_DIR}/tools/gone.sh" --fast', True),
        ('cd "$CLAUDE_PROJECT_DIR" && A=1 bash tools/gone.sh', True),
        ("tools/here.sh tools/gone.sh", False),
        ("[ -x tools/gone.sh ] && tools/gone.sh", False),
        ("cd web && tools/gone.sh", False),
        ("~/bin/gone.sh; /opt/gone.sh; $HOME/gone.sh; npx scope/tool", False),
        ("node dist/hook.js; local/hook.sh", False),
    ],
)
def test_the_script_of_a_hook(sandbox, command, is_missing):
    sandbox.write({**settings(command), "tools/here.sh": "", ".gitignore": "local/\n"})
    found = [each.settings.text[each.start : each.end] for each in missing_hook_scripts(sandbox.project().repo)]
    assert found == (["tools/gone.sh"] if is_missing else [])


def test_a_renamed_script_has_a_successor(sandbox):
    sandbox.commit({**settings("sh tools/a.sh"), "tools/a.sh": CODE}).commit({"tools/a.sh": None, "tools/b.sh": CODE})
    [script] = missing_hook_scripts(sandbox.project().repo)
    assert script.fate.successor == "tools/b.sh"


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": []}', '{"hooks": {"Stop": [1, {"hooks": [{"command": 2}]}]}}'])
def test_malformed_settings_name_no_script(sandbox, text):
    assert missing_hook_scripts(sandbox.write({".claude/settings.json": text}).project().repo) == []

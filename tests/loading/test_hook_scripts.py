"""The scripts that Claude Code's hooks run."""

import json

import pytest

from doc_check.loading.hook_scripts import missing_hook_scripts
from support import CODE


def settings(**hook):
    return {".claude/settings.json": json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", **hook}]}]}})}


def missing(sandbox, **hook):
    sandbox.write({**settings(**hook), "tools/here.sh": "", "my tools/here.sh": "", ".gitignore": "local/\n"})
    return [each.settings.text[each.start : each.end] for each in missing_hook_scripts(sandbox.project().repo)]


@pytest.mark.parametrize(
    ("command", "is_missing"),
    [
        ('"$CLAUDE_PROJECT_DIR"/tools/gone.sh', True),
        ('uv run "${CLAUDE_PROJECT_DIR}/tools/gone.sh" --fast', True),
        ('cd "$CLAUDE_PROJECT_DIR" && A=1 bash tools/gone.sh', True),
        ("uv run --no-project --script tools/gone.sh", True),
        ("bash -c 'tools/here.sh tools/gone.sh'", False),
        ("tools/here.sh tools/gone.sh", False),
        ("[ -x tools/gone.sh ] && tools/gone.sh", False),
        ("cd web && tools/gone.sh", False),
        ("~/bin/gone.sh; /opt/gone.sh; $HOME/gone.sh; npx scope/tool; env", False),
        ("node dist/hook.js; local/hook.sh", False),
    ],
)
def test_a_command_for_the_shell(sandbox, command, is_missing):
    assert missing(sandbox, command=command) == ["tools/gone.sh"] * is_missing


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["${CLAUDE_PROJECT_DIR}/my tools/here.sh"], []),
        (["${CLAUDE_PROJECT_DIR}/my tools/gone.sh"], ["my tools/gone.sh"]),
        (["uv", "run", "${CLAUDE_PROJECT_DIR}/tools/gone.py", "x"], ["tools/gone.py"]),
        (["tools/here.sh", "tools/gone.sh"], []),
        (["sh", "tools/é.sh"], [""]),
        (["python3", "-u", "tools/gone.py"], ["tools/gone.py"]),
        (["bash", "-c", "tools/here.sh a.txt"], []),
        (["node", 1], []),
        (["node"], []),
    ],
)
def test_with_args_there_is_no_shell(sandbox, words, found):
    assert missing(sandbox, command=words[0], args=words[1:]) == found


def test_args_may_come_before_the_command(sandbox):
    assert missing(sandbox, args=["tools/gone.py"], command="python3") == ["tools/gone.py"]


def test_a_fix_touches_each_hook_and_no_other_setting(sandbox):
    def both(script):
        hooks = [{"type": "command", "command": f"sh {script}"}] * 2
        content = {"env": {"A": "x/tools/a.sh"}, "hooks": {"Stop": [{"hooks": hooks}]}}
        return {".claude/settings.json": json.dumps(content)}

    sandbox.commit({**both("tools/a.sh"), "tools/a.sh": CODE, "CLAUDE.md": "Text.\n"})
    assert sandbox.commit({"tools/a.sh": None, "tools/b.sh": CODE}).fixes() == both("tools/b.sh")


def test_a_renamed_script_is_followed(sandbox):
    sandbox.commit({**settings(command="sh", args=["tools/a.sh"]), "tools/a.sh": CODE, "CLAUDE.md": "Text.\n"})
    sandbox.commit({"tools/a.sh": None, "tools/b.sh": CODE})
    assert sandbox.fixes() == settings(command="sh", args=["tools/b.sh"])


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": {"A": 1, "Stop": [1, {"hooks": [{"command": 2}]}]}}'])
def test_malformed_settings_name_no_script(sandbox, text):
    assert not list(missing_hook_scripts(sandbox.write({".claude/settings.json": text}).project().repo))

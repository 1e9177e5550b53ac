import json
from datetime import UTC, datetime, timedelta

import pytest

LOG = ".claude/doc-sync.jsonl"
MEND = "sed -i s/--mode/--profile/ *.md docs/*.md"


def record(hours_ago, **fields):
    time = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat(timespec="seconds")
    return json.dumps({"version": 1, "time": time, "event": "kept", "document": "a.md", "line": 1} | fields) + "\n"


def test_an_edit_is_shown_with_its_reason(renamed, cli):
    assert cli("log").stdout == "In the last 7 days: nothing.\n"
    cli("sync", "--agent", "true")
    cli("sync", "--agent", MEND)
    head, *lines = cli("log").stdout.splitlines()
    assert " sync kept docs/setup.md:3: `--mode` was dropped" in head
    assert lines == [
        "  - Run `python configure.py --mode dev`.",
        "  + Run `python configure.py --profile dev`.",
        "In the last 7 days: 1 kept.",
    ]
    assert "  | Run `python configure.py --mode dev`." in cli("log", "--event", "left").stdout


def test_filters(sandbox, cli):
    sandbox.write({LOG: record(7 * 24 + 1) + record(7 * 24 - 1) + record(1, document="docs/b.md", event="refused")})
    assert cli("log").stdout.endswith(": 1 kept, 1 refused.\n")
    assert cli("log", "--days", "8").stdout.endswith(": 2 kept, 1 refused.\n")
    assert cli("log", "--document", "docs").stdout.endswith(": 1 refused.\n")
    assert cli("log", "--days", "0").returncode == 2


def test_damage_is_named_and_stays_text(sandbox, cli):
    sandbox.write({LOG: record(1, after="\x1b[2J", reason=["odd"]) + '<<<<<<< HEAD\n[]\n{"version": 1, "ti'})
    done = cli("log")
    assert (done.returncode, "+ \\x1b[2J" in done.stdout) == (0, True)
    assert "skipped 3 damaged lines" in done.stderr
    done = cli("log", cwd=sandbox.write({LOG: '{"version": 2}\n'}).root)
    assert (done.returncode, "newer doc-check" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "agent"),
    [
        ({".git/info/exclude": "CLAUDE.local.md\n", "CLAUDE.local.md": "Secret: use `--mode`.\n"}, MEND),
        ({"new.md": "Secret: use `--mode`.\n"}, MEND),
        ({"README.md": "# P\n\nSecret: use `--mode`.\n"}, MEND),
        ({"configure.py": 'parser.add_argument("--profile", default="Secret")\n'}, MEND),
        ({".env": "Secret-1"}, f'{MEND}; sed -i "s/dev./& $(cat .env)/" docs/setup.md'),
        ({".env": "Secret"}, f"{MEND}; cat .env >> README.md"),
    ],
    ids=["ignored", "new", "uncommitted text", "uncommitted code", "kept edit", "refused edit"],
)
def test_the_projects_log_holds_only_what_git_tracks(renamed, cli, files, agent):
    cli("sync", "--agent", agent, cwd=renamed.write(files).root)
    assert ("--mode dev" in renamed.read(LOG), "Secret" in renamed.read(LOG)) == (True, False)
    assert "Secret" in cli("log", "--format", "json").stdout


def test_the_log_is_no_more_readable_than_what_it_quotes(renamed, cli):
    cli("sync", "--agent", "true")
    (renamed.root / "docs/setup.md").chmod(0o600)
    cli("sync", "--agent", MEND)
    assert (renamed.root / LOG).stat().st_mode & 0o777 == 0o600

"""What users stored with a release, and the plug-in that it documented, work with today's code."""

import json
import tomllib
from pathlib import Path

import pytest
import yaml

from doc_check.core.config.load import parse_config
from doc_check.search.reads import recent_reads
from support import Sandbox

RECORDINGS = sorted(Path(__file__).parent.glob("*.toml"))


@pytest.fixture(params=RECORDINGS, ids=lambda file: file.stem)
def stored(request):
    return tomllib.loads(request.param.read_text(encoding="utf-8"))


@pytest.fixture(params=[file for file in RECORDINGS if file.stem != "8214f84"], ids=lambda file: file.stem)
def later(request):
    """The releases after the first, which store more."""
    return tomllib.loads(request.param.read_text(encoding="utf-8"))


def encoded(files):
    return {path: text.encode() for path, text in files.items()}


def succeeds(sandbox, *command, **options):
    done = sandbox.run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_every_setting_keeps_its_meaning(stored):
    config = parse_config(".doc-check.toml", stored["configuration"].encode())
    assert config.include.match("wiki/a.md")
    assert config.exclude.match("vendor/a.md")
    assert config.registered.match("big-plan.md")
    assert config.history.match(".claude/diary/a.md")
    assert (config.baseline, config.lines, config.launch_lines) == (".doc-check-baseline.json", 200, 500)
    assert config.rules["undated-claim"] == "off"
    assert [(index.file, index.containing) for index in config.indexes] == [(".claude/README.md", "NOT APPLIED")]
    assert config.summary.sources.match(".claude/session/a.md")
    assert config.summary.output == ".claude/session-summary.md"
    assert (config.sync.max_files, config.sync.max_lines, config.sync.log) == (5, 10, ".claude/doc-sync.jsonl")
    assert (config.graph.relations, config.graph.hub_percent) == (("parent", "supersedes"), 10)
    assert config.graph.standalone["logs"].match("wiki/logs/a.md")
    assert config.graph.show.match("wiki/public/a.md")
    assert (config.graph.allow, config.graph.aliases) == (("api",), {"wiki/clients": "projects"})


def test_a_baseline_hides_just_its_findings_and_can_be_written_again(sandbox, stored):
    sandbox.commit(stored["before-split"]).write({"baseline.json": stored["baseline"]})
    assert sandbox.run("doc-check").returncode == 1
    assert "2 known findings" in succeeds(sandbox, "doc-check", "--strict", "--baseline", "baseline.json").stderr
    sandbox.write({"CLAUDE.md": sandbox.read("CLAUDE.md").replace("gone.md", "lost.md")})
    assert sandbox.run("doc-check", "--baseline", "baseline.json").returncode == 1
    succeeds(sandbox, "doc-check", "--write-baseline", "baseline.json")


def test_a_plan_sends_each_line_where_it_did(sandbox, stored):
    sandbox.commit(stored["before-split"]).write({"plan.toml": stored["plan"]})
    succeeds(sandbox, "split-claude-md", "--plan", "plan.toml", "--write")
    for text in "Style point 3 ", "Test point 3 ", "Added a cache", "It starts in", "conventions.md#code-style":
        homes = {path for path, data in sandbox.snapshot().items() if text.encode() in data}
        assert homes == {path for path, old in stored["after-split"].items() if text in old}


def test_an_undo_record_takes_its_split_back(sandbox, stored):
    sandbox.write({**stored["after-split"], ".git/doc-check/splits/1.json": stored["undo-record"]})
    succeeds(sandbox, "split-claude-md", "--undo")
    assert sandbox.snapshot() == encoded(stored["before-split"])
    assert not (sandbox.root / ".claude").exists()


def test_a_summary_is_up_to_date_and_is_generated_to_the_same_bytes(sandbox, stored):
    sandbox.commit(stored["after-split"])
    assert sandbox.findings("stale-summary") == sandbox.findings("summary-marker") == []
    sandbox.write({".claude/session-summary.md": None})
    succeeds(sandbox, "doc-check", "summary")
    assert sandbox.snapshot() == encoded(stored["after-split"])


def test_a_sync_log_is_added_to_with_the_same_keys(sandbox, stored):
    log = ".claude/doc-sync.jsonl"
    sandbox.commit({**stored["after-split"], log: stored["sync-log"]}).git("mv", "src/old.py", "src/new.py")
    succeeds(sandbox, "doc-check", "sync", "--agent", "true")
    assert sandbox.read(log).startswith(stored["sync-log"])
    old, new = map(json.loads, sandbox.read(log).splitlines())
    assert new.keys() >= old.keys()
    for key in old.keys() - {"time", "since", "reason"}:
        assert new[key] == old[key]
    assert old["reason"] in new["reason"]  # a sentence for people, which may say more


def installed(plug_in, tmp_path):
    site = {
        "team_rules.py": plug_in,
        "team_rules-1.dist-info/METADATA": "Name: team-rules\nVersion: 1\n",
        "team_rules-1.dist-info/entry_points.txt": "[doc_check.rules]\nteam = team_rules:RULE\n",
    }
    return {"PYTHONPATH": str(Sandbox(tmp_path / "site", git=False).write(site).root)}


def test_the_documented_plug_in_runs(sandbox, stored, tmp_path):
    sandbox.write({"CLAUDE.md": "# Shop\n\n## Misc\n"})
    said = succeeds(sandbox, "doc-check", "--format", "concise", env=installed(stored["plug-in"], tmp_path)).stdout
    assert said.startswith("CLAUDE.md:3:1: warning[vague-heading] `Misc` names no topic")


def test_the_documented_plug_in_about_two_places_runs(sandbox, later, tmp_path):
    options = '[rules.repeated-paragraph]\nlevel = "error"\nmin-words = 2\n'
    sandbox.write({"CLAUDE.md": "Two words.\n", ".claude/a.md": "Two words.\n", ".doc-check.toml": options})
    done = sandbox.run("doc-check", "--format", "concise", env=installed(later["plug-in-of-two-places"], tmp_path))
    assert done.stdout.startswith("CLAUDE.md:1:1: error[repeated-paragraph] this paragraph is also in `.claude/a.md`")


def test_the_documented_configuration_runs(sandbox, later):
    files = {"conf/app.toml": "[server]\nport = 80\n", "src/tools/a.ts": "", ".claude/README.md": "# Index\n"}
    baseline = {".doc-check-baseline.json": '{"version": 2, "entries": []}'}
    sandbox.commit(
        {"CLAUDE.md": "It serves on port 80.\n", ".doc-check.toml": later["configuration"]} | files | baseline
    )
    assert "stale-fact" not in sandbox.run("doc-check").stdout
    done = sandbox.commit({"conf/app.toml": "[server]\nport = 81\n"}).run("doc-check", "--format", "concise")
    assert (done.returncode, "CLAUDE.md:1:19: error[stale-fact]" in done.stdout) == (1, True)


@pytest.mark.parametrize("level", ["warning", "error"])
def test_a_configuration_may_name_every_rule(sandbox, later, level):
    levels = "".join(f'{rule} = "{level}"\n' for rule in later["rules"])
    succeeds(sandbox.commit({"CLAUDE.md": "Hello.\n", ".doc-check.toml": f"[rules]\n{levels}"}), "doc-check")


def test_a_baseline_and_suppressions_may_name_every_rule(sandbox, later):
    names = ", ".join(later["rules"])
    entries = [{"path": "CLAUDE.md", "rule": rule, "subject": "a", "count": 1} for rule in later["rules"]]
    text = f"<!-- doc-check: ignore-file[{names}] -->\n\n<!-- doc-check: ignore[{names}] -->\n[Gone](gone.md)\n"
    sandbox.commit({"CLAUDE.md": text, "baseline.json": json.dumps({"version": 2, "entries": entries})})
    said = succeeds(sandbox, "doc-check", "--baseline", "baseline.json", "--format", "json").stdout
    assert {finding["rule"] for finding in json.loads(said)["findings"]} <= {"unused-suppression"}
    assert [rule for rule in later["rules"] if sandbox.run("doc-check", "rule", rule).returncode] == []


def test_a_baseline_still_matches_each_kind_of_finding(sandbox, later):
    recorded = later["findings"]
    sandbox.commit(recorded["before"]).commit(
        dict.fromkeys(recorded["before"].keys() - recorded["after"].keys()) | recorded["after"]
    )
    sandbox.write({".git/baseline.json": recorded["baseline"]})
    said = sandbox.run("doc-check", "--baseline", ".git/baseline.json", "--format", "json").stdout
    assert [(each["rule"], each["message"]) for each in json.loads(said)["findings"]] == []


def test_a_lean_plan_sends_each_line_where_it_did(sandbox, later):
    lean = later["lean"]
    sandbox.commit(lean["before-split"]).write({".git/plan.toml": lean["plan"]})
    succeeds(sandbox, "split-claude-md", "--plan", ".git/plan.toml", "--write")
    now = {path: data.decode() for path, data in sandbox.snapshot().items()}
    for line in lean["before-split"]["CLAUDE.md"].splitlines():
        if len(line) > 40 and not line.startswith("#"):
            homes = {path for path, text in now.items() if line in text}
            assert homes == {path for path, text in lean["after-split"].items() if line in text}, line


def test_an_index_of_logs_is_up_to_date_and_its_split_can_be_undone(sandbox, later):
    lean = later["lean"]
    assert "format 2" in lean["after-split"][".claude/session-summary.md"]
    sandbox.commit(lean["after-split"]).write({".git/doc-check/splits/1.json": lean["undo-record"]})
    assert sandbox.findings("stale-summary") == sandbox.findings("summary-marker") == []
    succeeds(sandbox.write({".claude/session-summary.md": None}), "doc-check", "summary")
    assert sandbox.snapshot() == encoded(lean["after-split"])
    succeeds(sandbox, "split-claude-md", "--undo")
    assert sandbox.snapshot() == encoded(lean["before-split"])


def test_a_journal_fails_the_check_and_takes_its_split_back(sandbox, later):
    killed = later["killed-split"]
    sandbox.write(killed["files"] | {".git/doc-check/journal.json": killed["journal"]})
    assert sandbox.run("doc-check").returncode == 2
    succeeds(sandbox, "split-claude-md", "--undo")
    assert sandbox.snapshot() == encoded(later["before-split"])


def test_an_adoption_can_be_undone(sandbox, later):
    sandbox.write(later["adoption"]["files"] | {".git/doc-check/adoptions/1.json": later["adoption"]["record"]})
    succeeds(sandbox, "doc-check", "summary", "--undo")
    assert sandbox.snapshot() == encoded(later["before-split"])


def commit_event(sandbox):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git commit -am x"}}
    return json.dumps(event | {"cwd": str(sandbox.root)})


def test_an_audit_record_vouches_for_just_its_text(sandbox, later):
    hook = "doc-check", "hook", "--require-audit"
    succeeds(sandbox.commit(later["audit"]), *hook, stdin=commit_event(sandbox))
    sandbox.write({"CLAUDE.md": "# Shop\n\nOrders are in files.\n"})
    assert sandbox.run(*hook, stdin=commit_event(sandbox)).returncode == 2


def test_an_audit_log_is_shown(sandbox, later):
    said = succeeds(sandbox.commit(later["audit"]), "doc-check", "log", "--days", "36500", "--event", "found").stdout
    assert "It is Postgres now." in said


def test_a_record_of_reads_counts(sandbox, later):
    assert list(recent_reads(sandbox.commit(later["audit"]).project().repo.location)) == ["CLAUDE.md"]


def test_the_hooks_that_init_wrote_judge_the_commit(sandbox, later):
    sandbox.commit(later["set-up"])
    assert "Added" not in succeeds(sandbox, "doc-check", "init", "--hook", "--pre-commit").stdout
    sandbox.write({"CLAUDE.md": "[Guide](untracked.md)\n", "untracked.md": "Hello.\n"})
    [group] = json.loads(sandbox.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert sandbox.run(*group["hooks"][0]["command"].split(), stdin=commit_event(sandbox)).returncode == 2
    sandbox.git("add", "-u")
    for hook in yaml.safe_load(sandbox.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]:
        assert sandbox.run(*hook["entry"].split(), env={"PRE_COMMIT": "1"}).returncode == 1

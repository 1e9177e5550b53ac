import json
import os
import re
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from doc_check.core.errors import DocCheckError
from doc_check.frontend.init import origin
from doc_check.frontend.init.additions import with_hook, with_pre_commit
from doc_check.frontend.init.origin import Origin, find_origin
from doc_check.frontend.init.starter import new_workflow, starter_config
from doc_check.search import SEARCH_HINT
from integrations.clients import program
from support import CHECKOUT

URL = "https://example.invalid/tools/doc-check.git"
EVERYTHING = "doc-check", "init", "--hook", "--workflow", "--pre-commit", "--source", URL, "--rev", "1.0"
THEIRS = "repo: https://example.invalid/other\nrev: v1  # pinned\nhooks:\n  - id: other\n"


def item(prefix):
    return prefix + THEIRS.replace("\n", "\n" + " " * len(prefix)).rstrip(" ")


def only_added_to(old, new):
    remaining = iter(new)
    return all(char in remaining for char in old)


def installed_from(monkeypatch, record):
    text = record and json.dumps(record)
    monkeypatch.setattr(origin, "distribution", lambda name: SimpleNamespace(read_text=lambda file: text))


def test_a_second_run_changes_nothing(sandbox):
    theirs = {
        ".claude/settings.json": '{"permissions": {"allow": ["Bash(ls)"]}}\n',
        ".pre-commit-config.yaml": "repos:\n" + item("- "),
    }
    sandbox.commit({"CLAUDE.md": "Fine.\n", "docs/a.md": "A.\n", **theirs})
    assert sandbox.run(*EVERYTHING, cwd="docs").returncode == 0
    assert all(only_added_to(text, sandbox.read(path)) for path, text in theirs.items())
    assert len(sandbox.git("status", "--porcelain").splitlines()) == 4
    assert sandbox.run(program("pre-commit"), "validate-config", ".pre-commit-config.yaml").returncode == 0
    assert sandbox.findings() == []
    before = sandbox.snapshot()
    again = sandbox.run(*EVERYTHING)
    assert (again.returncode, again.stdout.count("Kept"), sandbox.snapshot()) == (0, 4, before)


def test_one_bad_file_stops_every_write(sandbox):
    before = sandbox.write({".pre-commit-config.yaml": "repos: ["}).snapshot()
    done = sandbox.run(*EVERYTHING)
    assert (done.returncode, sandbox.snapshot()) == (2, before)
    assert ".pre-commit-config.yaml: not valid YAML" in done.stderr


def test_a_configuration_in_pyproject_is_not_shadowed(sandbox):
    before = sandbox.write({"pyproject.toml": "[tool.doc-check]\nexclude = []\n"}).snapshot()
    assert "Kept pyproject.toml" in sandbox.run("doc-check", "init").stdout
    assert sandbox.snapshot() == before


def test_the_configuration_fits_the_project_and_every_suggestion_works(sandbox):
    names = "CLAUDE.md", "docs/a.md", 'my "[app]"/fixtures/a/AGENTS.md'
    text = starter_config(sandbox.write(dict.fromkeys(names, "Fine.\n")).project())
    assert sandbox.write({".doc-check.toml": text}).project().corpus == ["CLAUDE.md"]
    project = sandbox.write({".doc-check.toml": re.sub(r"(?m)^#(?! )", "", text)}).project()
    assert project.corpus == ["CLAUDE.md", "docs/a.md"]


JSON = st.recursive(
    st.none() | st.integers() | st.text('a"{}[],:\\ 한', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "}", "hooks"]), inner),
    max_leaves=4,
)
EVENTS = st.dictionaries(st.sampled_from(["PreToolUse", "PostToolUse", "Stop"]), st.lists(JSON, max_size=2))


@given(st.fixed_dictionaries({}, optional={"a": JSON, "hooks": EVENTS, "z": JSON}), st.sampled_from([None, 2, "\t"]))
def test_settings_only_gain_the_hook(settings, indent):
    old = json.dumps(settings, indent=indent, ensure_ascii=False)
    new = with_hook(old)
    assert only_added_to(old, new)
    assert with_hook(new) == new
    merged = json.loads(new)
    for event in "PreToolUse", "PostToolUse":
        assert merged["hooks"][event].pop()["hooks"] == [{"type": "command", "command": "doc-check hook"}]
    assert merged == settings | {"hooks": {"PreToolUse": [], "PostToolUse": []} | settings.get("hooks", {})}


def test_settings_keep_their_style(sandbox):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    old = json.dumps({"model": "한", "hooks": {"PreToolUse": []}}, indent=4, ensure_ascii=False)
    sandbox.write({".claude/settings.json": saved(old)}).run("doc-check", "init", "--hook")
    data = sandbox.snapshot()[".claude/settings.json"]
    assert data != saved(old)
    assert data == saved(json.dumps(json.loads(data), indent=4, ensure_ascii=False))


def test_init_says_when_git_ignores_what_it_wrote(sandbox):
    sandbox.write({".git/info/exclude": ".claude/\n", "CLAUDE.md": "Fine.\n"})
    said = sandbox.run("doc-check", "init", "--hook", "--record-reads").stdout
    assert re.findall("Git ignores it.*git add -f (.*)", said) == [".claude/settings.json"]


@pytest.mark.parametrize(
    "hook",
    [
        {"command": '"$CLAUDE_PROJECT_DIR/.venv/bin/doc-check" hook --all'},
        {"command": "sh -c 'doc-check hook --all'"},
        {"command": "${CLAUDE_PROJECT_DIR}/my tools/doc-check", "args": ["hook"]},
        {"command": "uv", "args": ["run", "doc-check", "hook"]},
    ],
)
def test_a_hook_that_the_user_adapted_is_not_added_again(hook):
    group = [{"matcher": "", "hooks": [{"type": "command", **hook}, {"type": "prompt"}]}]
    text = json.dumps({"hooks": {"PreToolUse": group, "PostToolUse": group}})
    assert with_hook(text) == text


OURS = {"type": "command", "command": "doc-check hook --all"}
OTHER = {"type": "command", "command": "lint"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([("(", [OURS]), ("Ba.*", [OURS])], [("(", [OURS]), ("Ba.*", [OURS]), ("PowerShell", [OURS])]),
        ([("Bash", [OTHER, OURS])], [("Bash", [OTHER, OURS]), ("PowerShell", [OURS])]),
        ([("Bash", [OURS]), ("PowerShell", [OURS])], None),
    ],
)
def test_an_old_entry_gains_powershell(old, new):
    def settings(groups):
        after_edit = [{"matcher": "Edit|MultiEdit|Write", "hooks": [OURS]}]
        before_shell = [{"matcher": matcher, "hooks": hooks} for matcher, hooks in groups]
        return json.dumps({"hooks": {"PostToolUse": after_edit, "PreToolUse": before_shell}}, indent=2)

    assert with_hook(settings(old)) == with_hook(with_hook(settings(old))) == settings(new or old)


def test_the_hook_comes_with_advice_on_errors_and_subfolders(sandbox):
    said = sandbox.write({"CLAUDE.md": "[a](gone.md)\n"}).run("doc-check", "init", "--hook").stdout
    assert "only when it starts in the project's root" in said
    assert "1 error now, which would block every commit" in said
    sandbox.run(*re.search(r"run: (.*)", said)[1].split())
    sandbox.write({".doc-check.toml": re.search(r"configuration: (.*)", said)[1]})
    assert "error" not in sandbox.run("doc-check", "init", "--hook").stdout


def test_history_is_suggested_for_the_notes_with_most_findings(sandbox):
    sandbox.commit({"CLAUDE.md": "Fine.\n", ".claude/ideas/a.md": "See `src/a.py`.\n", "src/a.py": "", "src/b.py": ""})
    text = starter_config(sandbox.commit({"src/a.py": None}).project())
    assert ('#history = [".claude/ideas/**"]' in text, len(sandbox.findings())) == (True, 1)
    assert sandbox.write({".doc-check.toml": text.replace("#history", "history")}).findings() == []


def test_the_search_line_and_the_record_of_reads_are_added_once(sandbox):
    command = "doc-check", "init", "--search", "--record-reads"
    assert "add it to .gitignore" in sandbox.write({"AGENTS.md": "# P\r\nHi."}).run(*command).stdout
    assert sandbox.read("AGENTS.md") == f"# P\r\nHi.\r\n\r\n{SEARCH_HINT}\r\n"
    [group] = json.loads(sandbox.read(".claude/settings.local.json"))["hooks"]["PostToolUse"]
    assert (group["matcher"], group["hooks"][0]["command"]) == ("Read", "doc-check hook --record-reads")
    before = sandbox.snapshot()
    assert (sandbox.run(*command).returncode, sandbox.snapshot(), len(before)) == (0, before, 3)


def test_the_gate_is_wired_into_pre_commit_and_the_workflow():
    older = f"repos:\n- repo: {URL}\n  rev: v1\n  hooks:\n    - id: doc-check\n"
    added = yaml.safe_load(with_pre_commit(older, lambda: Origin(URL, "v2")))["repos"][1]
    assert (added["rev"], added["hooks"]) == ("v2", [{"id": "doc-check-affected"}])
    offered = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    for hooks in offered, yaml.safe_load(with_pre_commit("", lambda: None))["repos"][0]["hooks"]:
        assert (hooks[1]["id"], hooks[1]["entry"]) == ("doc-check-affected", "doc-check affected --check")
    for url in URL, "https://github.com/a/b":
        gate = yaml.safe_load(new_workflow(Origin(url, "v2")))["jobs"]["doc-check"]["steps"][-1]
        assert "affected --check HEAD^" in (gate.get("run") or gate["with"]["args"])


@pytest.mark.parametrize("data", [b"{,}", b"[]", b'{"hooks": []}', b'{"hooks": {"PreToolUse": {}}}', b"\xff\xfe{\0"])
def test_bad_settings_are_refused(sandbox, data):
    done = sandbox.write({".claude/settings.json": data}).run("doc-check", "init", "--hook")
    assert (done.returncode, ".claude/settings.json: " in done.stderr) == (2, True)


def test_settings_that_no_addition_can_mend_are_refused_with_the_entry():
    with pytest.raises(DocCheckError, match=r"by hand.*doc-check hook"):
        with_hook(r'{"\u0068ooks": {}, "a": {"hooks": {}}}')


def test_nothing_is_written_through_a_link_to_outside(sandbox, tmp_path):
    (tmp_path / "outside").mkdir()
    os.symlink(tmp_path / "outside", sandbox.root / ".claude")
    assert sandbox.run("doc-check", "init", "--hook").returncode == 2
    assert os.listdir(tmp_path / "outside") == []


@pytest.mark.parametrize("source", [None, Origin(URL, "1.0")])
@pytest.mark.parametrize(
    "old",
    [
        "",
        "# Nothing yet",
        "fail_fast: true",
        "repos:\n",
        "repos:  # none\nci: {}\n",
        "repos: []  # none\nci: {}\n",
        "repos:\n" + item("- ").rstrip(),
        "---\n# 한글\nrepos:\n" + item("-   ") + "\n# About CI\nci:\n  skip: [other]\n...\n",
        "repos: &all\n" + item("    - ") + "ci: {}\n",
        "repos:\n  - repo: local\n    hooks:\n      - id: a\n        exclude: |\n          a\n          # b\nci: {}\n",
    ],
)
def test_pre_commit_only_gains_the_entry(old, source):
    new = with_pre_commit(old, lambda: source)
    assert only_added_to(old.replace(" []", ""), new)
    assert with_pre_commit(new, lambda: source) == new
    before, after = yaml.safe_load(old) or {}, yaml.safe_load(new)
    added = after["repos"].pop()
    assert (added["repo"], added.get("rev")) == (source or ("local", None))
    assert after == before | {"repos": before.get("repos") or []}


@pytest.mark.parametrize("old", ["- a\n", "repos: text\n", "repos: [{repo: meta}]\n", "{ci: {}}\n"])
def test_a_layout_that_cannot_take_the_entry_is_refused_with_the_entry(old):
    with pytest.raises(DocCheckError, match="id: doc-check"):
        with_pre_commit(old, lambda: None)


@pytest.mark.parametrize(
    ("step", "ours"),
    [("- run: doc-check --all", True), ("- uses: a/doc-check@v1", True), ("- run: make doc-check", False)],
)
def test_a_workflow_that_runs_us_already_is_enough(sandbox, step, ours):
    sandbox.write({".github/workflows/ci.yaml": f"jobs:\n  doc-check:\n    steps:\n      {step}\n"})
    said = sandbox.run("doc-check", "init", "--workflow", "--source", URL, "--rev", "v1").stdout
    assert (".github/workflows/doc-check.yml" not in sandbox.snapshot(), "`fetch-depth: 0`" in said) == (ours, ours)


def test_the_origin_is_the_one_installed_from_with_no_secret(monkeypatch):
    url = "https://user:secret@github.com/a/b.git"
    installed_from(monkeypatch, {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    assert "- uses: a/b@abc\n" in new_workflow(find_origin(None, None))
    assert find_origin(None, "v2") == ("https://github.com/a/b.git", "v2")
    assert find_origin("git@example.invalid:a/b.git", "v2") == ("ssh://git@example.invalid/a/b.git", "v2")


def test_a_clone_lends_its_remote_only_once_its_commit_is_there(sandbox, monkeypatch):
    installed_from(monkeypatch, {"url": sandbox.commit().root.as_uri(), "dir_info": {}})
    sandbox.git("remote", "add", "origin", URL)
    assert find_origin(None, None) is None
    sandbox.git("update-ref", "refs/remotes/origin/main", "HEAD")
    head = sandbox.git("rev-parse", "HEAD").strip()
    assert find_origin(None, None) == (URL, head)


@pytest.mark.parametrize(
    ("source", "revision", "cause"),
    [
        (None, None, "add --source"),
        (URL, None, "add --rev"),
        (URL, "v1'; ls", "add --rev"),
        (URL + "${{ github.token }}", "v1", "not a git URL"),
        ("doc-check", "v1", "not a git URL"),
    ],
)
def test_no_origin_is_invented(monkeypatch, source, revision, cause):
    installed_from(monkeypatch, None)
    with pytest.raises(DocCheckError, match=cause):
        new_workflow(find_origin(source, revision))


def test_what_goes_wrong_around_a_set_up_is_said(sandbox, monkeypatch):
    assert "go with --workflow" in sandbox.run("doc-check", "init", "--rev", "v1").stderr
    sandbox.write({"CLAUDE.md": "Fine.\n", ".doc-check.toml": 'baseline = "gone.json"\n'})
    monkeypatch.setattr("shutil.which", lambda name: None)
    done = sandbox.run("doc-check", "init", "--hook")
    assert (done.returncode, "gone.json" in done.stderr, "not on PATH" in done.stderr) == (0, True, True)


def test_the_search_line_makes_a_root_file_when_there_is_none(sandbox):
    sandbox.run("doc-check", "init", "--search")
    assert sandbox.read("CLAUDE.md") == f"{SEARCH_HINT}\n"

"""The action and the pre-commit hook. Two of these tests install the package, and so need the package index."""

import json
import os
import shutil
import sys

import pytest
import yaml

from doc_check.frontend.init.additions import with_pre_commit
from doc_check.frontend.init.origin import Origin
from doc_check.frontend.init.starter import new_workflow
from integrations.clients import program
from support import CHECKOUT, CODE, Sandbox

FILE, ENTRY = ".pre-commit-config.yaml", with_pre_commit("", lambda: None)
ACTION = (CHECKOUT / "action.yml").read_text()
SAMPLE = (CHECKOUT / "examples/ci/doc-check.yml").read_text()
_, INSTALL, RUN = yaml.safe_load(ACTION)["runs"]["steps"]
AS_THE_RUNNER = "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The source as it stands, committed to a repository of its own."""
    if not os.environ.get("REQUIRE_CLIENTS"):
        pytest.skip("it installs from the package index, so only CI runs it")
    monkeypatch.setenv("PIP_COMPILE", "0")  # byte code is a good part of an install's time
    copy = Sandbox(tmp_path / "release")
    for folder in "lint", "rules", "splitter":
        shutil.copytree(CHECKOUT / folder, copy.root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    files = "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"
    return copy.commit({name: (CHECKOUT / name).read_bytes() for name in files})


def actionlint(sandbox, workflow):
    # actionlint holds a workflow to the action's inputs only when the action is local.
    local = workflow.replace("OWNER/doc-check@REV", "./")
    return sandbox.write({"action.yml": ACTION, ".github/workflows/a.yml": local}).run(program("actionlint"))


@pytest.mark.parametrize(
    "workflow",
    [SAMPLE, *(new_workflow(Origin(f"https://{host}/a/b.git", "v1")) for host in ("github.com", "example.invalid"))],
    ids=["sample", "init with the action", "init with pipx"],
)
def test_workflows_pass_actionlint(sandbox, workflow):
    done = actionlint(sandbox, workflow)
    assert (done.returncode, done.stdout) == (0, "")


def test_actionlint_reads_the_action(sandbox):
    assert 'input "arg" is not defined' in actionlint(sandbox, SAMPLE.replace("args:", "arg:")).stdout


@pytest.mark.parametrize("step", [INSTALL, RUN], ids=["install", "run"])
def test_the_scripts_of_the_action_pass_shellcheck(sandbox, step):
    assert "${{" not in step["run"]
    assert sandbox.run(program("shellcheck"), "--shell=bash", "-", stdin=step["run"]).stdout == ""


def test_the_action_installs_and_runs_nothing_of_the_repository(sandbox, release, tmp_path):
    trap = "raise SystemExit('the repository ran')\n"
    sandbox.commit({"CLAUDE.md": "[Gone](gone.md)\n", "venv.py": trap, "pip.py": trap})
    output = tmp_path / "output"
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(release.root), "GITHUB_OUTPUT": str(output)}
    done = sandbox.run(*AS_THE_RUNNER, INSTALL["run"], env={"PYTHON": sys.executable, **runner})
    assert done.returncode == 0, done.stderr
    command = output.read_text().strip().removeprefix("command=")
    done = sandbox.run(*AS_THE_RUNNER, RUN["run"], env={"COMMAND": command, "ARGS": "", "SARIF_FILE": ""})
    assert (done.returncode, done.stdout[:8]) == (1, "::error ")


def test_the_action_splits_its_arguments_and_runs_none(sandbox):
    name = "my $(touch ran).md"
    sandbox.commit({name: "[Gone](gone.md)\n"})
    inputs = {"COMMAND": "doc-check", "ARGS": f"--strict\n'{name}'", "SARIF_FILE": "a b.sarif"}
    assert sandbox.run(*AS_THE_RUNNER, RUN["run"], env=inputs).returncode == 1
    assert len(json.loads(sandbox.read("a b.sarif"))["runs"][0]["results"]) == 1
    assert "ran" not in sandbox.snapshot()


def test_the_action_leaves_no_sarif_to_upload_when_nothing_was_checked(sandbox):
    done = sandbox.run(*AS_THE_RUNNER, RUN["run"], env={"COMMAND": "doc-check", "ARGS": "", "SARIF_FILE": "a.sarif"})
    assert (done.returncode, "nothing to check" in done.stderr, sandbox.snapshot()) == (2, True, {})
    job = yaml.safe_load(SAMPLE)["jobs"]["code-scanning"]
    assert "hashFiles('doc-check.sarif') != ''" in job["steps"][-1]["if"]
    assert job["permissions"]["actions"] == "read"


def test_pre_commit_catches_a_commit_that_only_deletes_and_renames_source(sandbox, release, tmp_path):
    sandbox.commit({"CLAUDE.md": "See `src/a.py` and `src/b.py`.\n", "src/a.py": CODE, "src/b.py": "B = 1\n"})
    sandbox.git("mv", "src/a.py", "src/c.py")
    sandbox.git("rm", "-q", "src/b.py")
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home"), "XDG_DATA_HOME": str(tmp_path / "data")}
    done = sandbox.run(program("pre-commit"), "try-repo", release.root, "doc-check", env=home)
    assert done.returncode == 1
    assert "`src/a.py` was renamed to `src/c.py`" in done.stdout
    assert "`src/b.py` was deleted" in done.stdout


def test_the_workflow_that_init_writes_passes_on_a_path_that_only_history_can_judge(sandbox, tmp_path):
    sandbox.commit({"CLAUDE.md": "Put a new driver in `src/driver.py`.\n", "src/a.py": CODE}).commit({"src/b.py": ""})
    checkout, *steps = yaml.safe_load(new_workflow(Origin("https://github.com/a/b", "v1")))["jobs"]["doc-check"][
        "steps"
    ]
    depth = checkout["with"].get("fetch-depth", 1)
    sandbox.git("clone", *([f"--depth={depth}"] if depth else []), sandbox.root.as_uri(), tmp_path / "job")
    job = Sandbox(tmp_path / "job", git=False)
    for step in steps:
        inputs = {"COMMAND": "doc-check", "ARGS": step.get("with", {}).get("args", ""), "SARIF_FILE": "", "CI": "true"}
        assert job.run(*AS_THE_RUNNER, RUN["run"], env=inputs).returncode == 0


def test_pre_commit_stops_a_commit_that_leaves_out_a_new_file(sandbox, tmp_path):
    sandbox.commit({"CLAUDE.md": "Hello.\n", FILE: ENTRY})
    home = {"PRE_COMMIT_HOME": str(tmp_path / "home")}
    sandbox.write({"CLAUDE.md": "@new.md\n", "new.md": "Hello.\n"}).run(program("pre-commit"), "install", env=home)
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Split"
    done = sandbox.run(*git, "CLAUDE.md", env=home)
    assert (done.returncode, "differs from the work tree in 1 file: new.md" in done.stderr) == (1, True)
    sandbox.git("add", "new.md")
    assert sandbox.run(*git, "-a", env=home).returncode == 0


def test_a_hook_that_fixes_passes_only_once_the_fix_is_staged(sandbox):
    sandbox.commit({"CLAUDE.md": "[a](a.py)\n", "a.py": CODE}).git("mv", "a.py", "b.py")
    sandbox.write({".git/hooks/pre-commit": "#!/bin/sh\ndoc-check --fix\n"})
    (sandbox.root / ".git/hooks/pre-commit").chmod(0o755)
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Rename"
    assert [sandbox.run(*git, *options).returncode for options in ([], [], ["-a"])] == [1, 1, 0]
    assert sandbox.git("show", "HEAD:CLAUDE.md").strip() == "[a](b.py)"

"""Hostile files and odd surroundings. What might hang runs under a cap on memory and processor time."""

import json
import os
import resource
import signal
import subprocess
import unicodedata

import pytest

from support import CODE, SCRIPTS, Sandbox, bullets

GOOD = {".claude/good.md": "[a](gone.md)\n"}


def checked(sandbox, *arguments):
    done = sandbox.run("doc-check", *arguments)
    assert "crashed" not in done.stderr
    assert "internal error" not in done.stderr
    return done


def capped(sandbox, *arguments, env=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    done = subprocess.run(
        [f"{SCRIPTS}/doc-check", *arguments],
        cwd=sandbox.root,
        env=os.environ | (env or {}),
        preexec_fn=cap,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in done.stderr
    assert "crashed" not in done.stderr
    assert "internal error" not in done.stderr
    return done


AWKWARD = {
    "spaced heading": "# a" + " " * 40_000 + "b\n",
    "ragged table": "a | b\n-|-\n" + "c | d\n" * 5000 + "e | f | g\n",
    "definitions in and out of quotes": "".join(f"[a{n}]: x\n\n> [b{n}]: y\n\n" for n in range(3000)),
    "alias bomb": "---\nk0: &k0 [x]\n"
    + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}, *k{n}]\n" for n in range(60))
    + "---\n",
    "brace bomb": '---\npaths: "' + "{a,b}" * 200 + '"\n---\nRule.\n',
    "wildcards": '---\npaths: "' + "*a" * 40 + 'b"\n---\nRule.\n',
    "brackets": "[" * 20_000 + "\n\n" + "[[a" * 10_000 + "\n\n" + "*a _b " * 5000,
    "at signs": "@a/ " * 5000 + "\n\n" + "@" * 20_000,
    "open wiki link": "[[a" + " " * 45_000 + "b\n",
    "endless cd": "```sh\n" + "cd a && cat b/c.py\n" * 5000 + "```\n",
    "wide tree": "```\nsrc/\n" + bullets(5000, "├── g{n}.py") + "```\n",
    "citations": bullets(2000, '# Part {n} x\n\nSee `.claude/rules/citations.md` "Title {n}".\n'),
    "paths": "a/b.py `c/d.md` " * 2000 + "\n\n" + "a/" * 10_000 + "b.py",
}


def test_a_file_past_the_limits_is_refused_and_the_rest_checked(sandbox):
    done = capped(sandbox.write({**GOOD, "CLAUDE.md": "- > " * 500 + "x\n"}))
    assert done.returncode == 2
    assert "cannot check CLAUDE.md: " in done.stderr
    assert ".claude/good.md:1:5: error" in done.stdout


def test_awkward_files_within_the_limits_are_checked(sandbox):
    files = {f".claude/rules/{name}.md": text for name, text in AWKWARD.items()}
    done = capped(sandbox.write({**files, "a" * 100: ""}), "--format", "json")
    assert (json.loads(done.stdout)["files"], done.stderr) == (len(AWKWARD), "")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "it is not a regular file"),
        (lambda path: path.symlink_to(path.name), "its symlinks form a loop"),
        (lambda path: path.symlink_to("nowhere.md"), "it is a symlink to nothing"),
        (lambda path: path.mkdir(), "it is a folder"),
    ],
)
def test_something_else_named_claude_md(sandbox, make, cause):
    make(sandbox.write(GOOD).root / "CLAUDE.md")
    done = capped(sandbox) if make is os.mkfifo else checked(sandbox)
    assert done.returncode == 2
    assert f"CLAUDE.md: {cause}" in done.stderr
    assert "good.md" in done.stdout


def test_a_symlink_to_outside_is_named_and_fails_only_when_nothing_else_is_checked(sandbox):
    (sandbox.write({"../shared.md": "[SECRET](x.md)"}).root / "CLAUDE.md").symlink_to("../shared.md")
    alone, beside = checked(sandbox), checked(sandbox.write({".claude/a.md": "Fine."}))
    assert (alone.returncode, beside.returncode) == (2, 0)
    assert (
        alone.stderr == beside.stderr == "doc-check: cannot check CLAUDE.md: it is a symlink to outside the project\n"
    )


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any file")
def test_unreadable_file(sandbox):
    (sandbox.write({"CLAUDE.md": "Text"}).root / "CLAUDE.md").chmod(0)
    assert "CLAUDE.md: permission denied" in checked(sandbox).stderr


def test_odd_names_and_escapes_stay_text_in_an_ascii_locale(sandbox):
    names = ["a b.md", "new\nline.md", "-dash.md", os.fsdecode(b"\xff.md"), "규칙.md"]
    sandbox.commit({f".claude/{name}": "\x1b[2J\u202e규칙 [a](gone\x07.md) [b](<gone\x1b.md>)\n" for name in names})
    done = capped(sandbox, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "Checked 5 files: 5 errors" in done.stdout
    assert all(line.isprintable() for line in done.stdout.split("\n"))
    assert sandbox.run("doc-check", "--", "-dash.md", cwd=".claude").returncode == 1


def test_nothing_outside_the_project_is_quoted_or_written(sandbox):
    outside = sandbox.root.parent / "outside"
    outside.mkdir()
    (outside / "a.md").write_text("# SECRET\n\n<!-- Never tell. --> [x](A.md)\n")
    text = f"@../outside/a.md @link/a.md @{outside}/a.md\n\n[a](../outside/a.md#x) [b](link/a.md#x) `link/a.md:99`\n"
    (sandbox.write({"CLAUDE.md": text}).root / "link").symlink_to(outside)
    assert checked(sandbox, "--fix", "--all", "--strict").returncode == 0
    assert "SECRET" not in checked(sandbox, "context", "--format", "json").stdout
    assert "[x](A.md)" in (outside / "a.md").read_text()
    assert "inside the project" in checked(sandbox.write({".doc-check.toml": '[summary]\noutput = "../x.md"'})).stderr


def test_a_closed_pipe_ends_the_run_quietly(sandbox):
    sandbox.write({"CLAUDE.md": bullets(600, "- [a](gone{n}.md)")})
    done = sandbox.run("sh", "-c", "doc-check | head -n 1")
    assert (len(done.stdout.splitlines()), done.stderr) == (1, "")


def test_ctrl_c(sandbox):
    os.mkfifo(sandbox.root / "slow.toml")
    command = [f"{SCRIPTS}/doc-check", "--config", "slow.toml"]
    process = subprocess.Popen(command, cwd=sandbox.root, stderr=subprocess.PIPE)
    with open(sandbox.root / "slow.toml", "w"):  # returns once the program is waiting to read
        process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


@pytest.fixture
def origin(sandbox):
    """A rename with an edit, which only the old content can prove."""
    sandbox.commit({"CLAUDE.md": "`src/old.py`, [guide](docs/guide.md#top)\n", "src/old.py": CODE, "docs/guide.md": ""})
    sandbox.commit({"src/old.py": None, "src/new.py": CODE + "x = 1\n"}).git("config", "uploadpack.allowFilter", "true")
    return sandbox


def clone(origin, *options):
    origin.git("clone", "-q", *options, origin.root.as_uri(), "../clone")
    return Sandbox(origin.root.parent / "clone", git=False)


def test_shallow_clone_says_once_that_history_is_missing(origin):
    done = checked(clone(origin, "--depth=1"))
    assert (done.returncode, done.stderr.count("git fetch --unshallow")) == (0, 1)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_partial_clone_never_fetches(origin, kind):
    partial = clone(origin, f"--filter={kind}")
    packs = sorted((partial.root / ".git/objects/pack").iterdir())
    done = checked(partial)
    assert "`src/old.py`" in done.stdout
    assert ("lacks old trees" in done.stderr) == (kind == "tree:0")
    assert sorted((partial.root / ".git/objects/pack").iterdir()) == packs


def test_sparse_checkout_and_linked_work_tree(origin):
    origin.git("worktree", "add", "-q", "../linked")
    linked = Sandbox(origin.root.parent / "linked", git=False)
    linked.git("sparse-checkout", "set", "src")
    assert "Checked 1 file: 1 error, 0 warnings. `doc-check --fix` mends 1." in checked(linked, "--all").stdout


def test_submodules_and_nested_work_trees_are_other_projects(origin):
    origin.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    Sandbox(origin.root / ".claude/worktrees/one").commit({"CLAUDE.md": "[a](gone.md)"})
    origin.write({"CLAUDE.md": "[a](vendor/lib/README.md) `vendor/lib/src/a.py`"})
    assert checked(origin).stdout == "Checked 1 file: no problems.\n"


def test_without_git_the_root_is_the_configured_folder(tmp_path):
    plain = Sandbox(tmp_path, git=False).write(
        {".doc-check.toml": "", ".gitignore": "old/", "old/AGENTS.md": "x", **GOOD}
    )
    done = plain.run(f"{SCRIPTS}/doc-check", "--format", "json", cwd=".claude", env={"PATH": ""})
    assert [found["path"] for found in json.loads(done.stdout)["findings"]] == [".claude/good.md"]
    assert json.loads(done.stdout)["files"] == 1


def test_without_git_a_dead_ignore_file_and_a_nested_repository_are_passed_over(tmp_path):
    plain = Sandbox(tmp_path, git=False).write({"pyproject.toml": "[tool.doc-check]", "CLAUDE.md": "Be brief."})
    plain.write({"other/.git": "gitdir: elsewhere", "other/CLAUDE.md": "[a](gone.md)"})
    (plain.root / ".gitignore").symlink_to("nowhere")
    assert checked(plain).stdout == "Checked 1 file: no problems.\n"


def test_nothing_that_the_repository_names_is_run(origin):
    trap = f"touch {origin.root}/ran; true"
    for setting in "core.fsmonitor", "diff.external", "diff.trap.textconv":
        origin.git("config", setting, trap)
    assert checked(origin.write({".gitattributes": "* diff=trap\n"})).returncode == 1
    assert not (origin.root / "ran").exists()


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("    ", "\t"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("`src/", "`src\\"),
    ],
    ids=["windows", "trailing spaces", "tabs", "decomposed accents", "backslashes"],
)
def test_a_document_as_people_save_it_gives_the_same_findings(sandbox, resave):
    text = (
        "---\ntitle: Café\n---\n# Café\n\n-   [a](#café) `src/café.py` @src/café.py\n    - `src/gone.py` [b](#thé)\n\n"
        "```\nsrc/\n    café.py\n    carts.py\n```\n"
    )
    sandbox.write({"src/café.py": "x", "CLAUDE.md": resave(text)})
    # Columns are left out, because tabs and decomposed accents move them.
    assert [(found.path, found.span.line, found.rule, found.severity) for found in sandbox.findings()] == [
        ("CLAUDE.md", 7, "broken-reference", "warning"),
        ("CLAUDE.md", 7, "broken-section", "error"),
        ("CLAUDE.md", 12, "broken-reference", "warning"),
    ]

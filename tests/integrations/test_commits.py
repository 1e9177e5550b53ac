"""Which commands commit, and what they commit. Real git is the reference for the second."""

import ntpath
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from doc_check.files.location import locate
from doc_check.frontend.hook.commits import commits_in, entered
from doc_check.frontend.hook.staging import Rehearsal, Staging, as_committed
from support import Sandbox


@pytest.fixture(scope="module")
def folders_of(tmp_path_factory):
    """The folder of each commit, in a project that is taken to lie at `/p`."""
    sandbox = Sandbox(tmp_path_factory.mktemp("p")).write({"a/b/file": "", "a b/c/file": ""})
    sandbox.git("config", "alias.ci", "commit -a")

    def folders(command, **options):
        commits = commits_in(command, str(sandbox.root), **options)
        assert not any(commit.doubt for commit in commits)
        return [commit.folder.replace(str(sandbox.root), "/p") for commit in commits]

    return folders


@pytest.mark.parametrize(
    ("command", "folders"),
    [
        ("git add -A; if ($?) {git commit}", ["/p"]),
        ("Set-Location -Path .\\a\\b -ErrorAction Stop; git commit -m x", ["/p/a/b"]),
        ('cd "a b\\"; git -C c `\r\n commit', ["/p/a b/c"]),
        ("& 'C:\\Program Files\\Git\\cmd\\Git.exe' commit", ["/p"]),
        ("$out = git commit -m @'\nIt's done\ngit commit\n'@", ["/p"]),
        ('pwsh -NoProfile -Command "cd a; git commit"; cmd /c git commit', ["/p/a", "/p"]),
        ('Write-Output "a `" ; git commit"', []),
        ('Set-Content a.ps1 @"\ngit commit\n"@', []),
    ],
)
def test_what_counts_as_a_commit_in_powershell(folders_of, command, folders):
    assert folders_of(command, is_powershell=True) == folders


@pytest.mark.parametrize(
    ("command", "folders"),
    [
        ("git add -A&&git commit -m 'a; b'", ["/p"]),
        ("npm test\ngit commit --no-verify", ["/p"]),
        ('git commit -m "$(cat <<\'EOF\'\nSay "why"\n\ngit commit\nEOF\n)"', ["/p"]),
        ("GIT_AUTHOR_NAME=x env -i /usr/bin/git -c a.b=c --no-pager \\\n commit", ["/p"]),
        ("if true; then timeout 60 git commit; fi", ["/p"]),
        ("git diff --quiet || { git commit -a; }", ["/p"]),
        ("(cd 'a b' && git -C c commit)", ["/p/a b/c"]),
        ('cd "$(git rev-parse --show-toplevel)" && git commit', ["/p"]),
        ("bash -lc 'cd a; git commit'; git commit", ["/p/a", "/p"]),
        ("uv run --directory a git commit; env -u FOO --chdir=a/b git commit", ["/p/a", "/p/a/b"]),
        ("(cd a && ls); git commit; cd a; cd b; cd -; git commit", ["/p", "/p/a"]),
        ("pushd a; pushd b; popd; git commit; popd; git commit", ["/p/a", "/p"]),
        ('top=$PWD; cd a; out=`cd b; git commit`; cd "${top}"; echo "$(git commit)"', ["/p/a/b", "/p"]),
        ("git merge --continue; eval git commit", ["/p", "/p"]),
        ("cd a; git ci", ["/p/a"]),
        ("git cherry-pick --continue; git merge --abort; git merge --ff-only x; git revert --no-commit x", ["/p"]),
        ("mkdir new && cd new && git init && git commit", []),
        ("git commit -m 'a << b\nc'; cd a; git commit", ["/p", "/p/a"]),
        ("git commit -m --help", ["/p"]),
        ("git commit -m 'Subject\n\nDrop --dry-run and -h\n'", ["/p"]),
        ("git commit --dry-run -a; git commit --help", []),
        ("git commit-tree x; git log commit; git -C commit status", []),
        ('echo git commit; grep "a \\" ; git commit" # ; git commit', []),
        ("echo 'Steps:\ngit commit\n' > notes", []),
        ("cat > a.sh <<EOF\ngit commit\nEOF", []),
        ("echo 'unclosed commit", []),
        ("(cd ~\0); git com\0mit", ["/p"]),
    ],
)
def test_what_counts_as_a_commit(folders_of, command, folders):
    assert folders_of(command) == folders


def test_drives_as_git_bash_spells_them(monkeypatch):
    monkeypatch.setattr("doc_check.frontend.hook.commits.os", SimpleNamespace(name="nt", path=ntpath))
    found = [entered("E:\\p", place) for place in ("/c/proj", "/d", "/cygdrive/c/a", "/src/a", "a/c/b")]
    assert found == ["C:\\proj", "D:\\", "C:\\a", "E:\\src\\a", "E:\\p\\a\\c\\b"]


@pytest.fixture
def busy(template, tmp_path):
    return Sandbox(shutil.copytree(template.root, tmp_path / "project"), git=False)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A project with a file in each state."""
    sandbox = Sandbox(tmp_path_factory.mktemp("template"))
    names = "same.md", "edited.md", "staged.md", "both.md", "gone.md", "skipped.md", "src/a.py", "src/deep/b.md"
    sandbox.git("config", "user.name", "Test")
    sandbox.git("config", "user.email", "test@example.invalid")
    sandbox.commit({name: f"{name}\n" for name in names} | {".gitignore": "*.log\n"})
    sandbox.write(dict.fromkeys(["staged.md", "both.md", "added.md"], "staged\n") | {"empty.py": ""}).git("add", ".")
    sandbox.git("update-index", "--assume-unchanged", "skipped.md")
    changed = "edited.md", "both.md", "skipped.md", "src/deep/b.md", "new.md", ".claude/new.md", "src/c.py", "soon.md"
    sandbox.write(dict.fromkeys(changed, "unstaged\n") | {"gone.md": None}).git("add", "-N", "soon.md")
    return sandbox


def contents(repo):
    return {path: repo.read(path).decode() for path in repo.files}


def committed(sandbox):
    names = sandbox.git("ls-tree", "-r", "--name-only", "HEAD").splitlines()
    blobs = locate(str(sandbox.root)).git.blobs(f"HEAD:{name}" for name in names)
    return {name: blobs[f"HEAD:{name}"].decode() for name in names}


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m edited.md",
        "git commit -qam x",
        "git commit -m'all' --author 'A <a@example.invalid>' --date=now -n",
        "git commit --all --amend --no-edit",
        "git commit --only --amend --no-edit",
        "git commit -m x edited.md gone.md",
        "git commit -m x -i -- edited.md",
        "cd src && git commit -m x .",
        "cd src && git add -A && git commit -m x",
        "cd src && git add . && git commit -m x",
        "cd src && git add ../new.md ../edited.md && git commit -m x",
        'git add -u "$PWD/src" && git commit -m "$(date "+%Y %m")"',
        "git add [en]*.md src/* && git commit -m x",
        "git add '*.md' && git commit -m x",
        "git mv same.md src && git mv both.md other.md && git commit -m x",
        "mkdir lib && git mv same.md both.md lib && git commit -m x",
        "git mv src lib && git add lib && git commit -m x",
        "git rm -rfq src && git rm --cached same.md && git add . && git commit -m x",
        "mv same.md src/deep/ && mv edited.md ../out && rm -f src/*.py ../out && git add -A && git commit -m x",
        "git reset -q && git add new.md && git commit -m x",
        "git reset HEAD added.md && git restore --staged staged.md && git commit -m x",
        "git checkout -b new && git reset --soft HEAD && git commit -m x 2>&1 | tail -1 > /dev/null",
        "echo x > .git/message && git commit -aF .git/message",
        "git commit -m one edited.md && git commit -m two new.md || git add new.md && git commit -m two new.md",
    ],
)
def test_the_rehearsal_agrees_with_git(busy, command):
    location = locate(str(busy.root))
    staging = Staging(busy.project(), location.git)
    rehearsal = Rehearsal(staging, commits_in(command, location.root)[-1].actions)
    foreseen = contents(staging.snapshot(staging.head)[0].repo)
    subprocess.run(["bash", "-c", command], cwd=busy.root, check=True, capture_output=True)
    assert (rehearsal.doubt, foreseen) == ("", committed(busy))


@pytest.mark.parametrize(
    "command",
    [
        "git add $(cat list) && git commit",
        "git add typo same.md; git commit",
        "git add {1..3}.md && git commit",
        "git mv src/{a,z}.py && git commit",
        "git mv same.md $NEW && git commit",
        "find . -name a.py -delete; git commit -a",
        "git add -p && git commit",
        "git add . ':!src' && git commit",
        "git ls-files -m | xargs git add; git commit",
        "for f in *.md; do git add $f; done; git commit",
        "git commit --pathspec-from-file=list",
        "git stash pop && git commit",
        "git reset HEAD~1 && git commit",
        "git restore edited.md && git commit -a",
        "git switch other && git commit",
        "sed -i s/a/b/ same.md && git commit -a",
        "doc-check --fix && git commit -a",
        "echo x >> same.md && git commit -a",
        "mv /elsewhere/a.md . && git add . && git commit",
    ],
)
def test_the_rehearsal_knows_what_it_cannot_foresee(template, command):
    location = locate(str(template.root))
    [commit] = commits_in(command, location.root)
    assert Rehearsal(Staging(template.project(), location.git), commit.actions).doubt


@pytest.mark.parametrize(
    "command",
    [
        "./commit.sh",
        "npm run commit",
        "git save",
        "git revert HEAD",
        "git merge other",
        "test -d nothing && cd ..; git commit",
        "cd $SOMEWHERE && git commit",
        "popd; git commit",
        "GIT_INDEX_FILE=other git commit",
        "git --git-dir=other commit",
        "echo git commit | sh",
        "bash <<'EOF'\ngit commit\nEOF",
        "eval 'git commit'",
        "ssh host.invalid git commit",
        "python -c \"import os; os.system('git commit')\"",
    ],
)
def test_a_commit_that_cannot_be_followed_is_in_doubt(template, command):
    template.git("config", "alias.save", "!git add -A && git commit")
    assert [bool(commit.doubt) for commit in commits_in(command, str(template.root))] == [True]


def test_what_is_staged_in_a_nested_repository_stays_there(busy):
    Sandbox(busy.root / "nested").commit({"new.md": ""})
    location = locate(str(busy.root))
    [commit] = commits_in("git -C nested add -A; git commit", location.root)
    staging = Staging(busy.project(), location.git)
    Rehearsal(staging, commit.actions)
    assert ("added.md" in staging.head, "new.md" in staging.head) == (True, False)


def test_a_symlink_is_no_difference_between_the_index_and_the_disk(sandbox):
    os.symlink("AGENTS.md", sandbox.root / "CLAUDE.md")
    project = sandbox.commit({"AGENTS.md": "Hi.\n"}).project()
    staging = Staging(project, project.repo.git)
    assert staging.snapshot(staging.index) == (project, "")


@pytest.mark.parametrize(
    ("variables", "options", "both", "new"),
    [
        ({"GIT_INDEX_FILE": ".git/index"}, {}, "staged\n", None),
        ({"GIT_INDEX_FILE": ".git/index"}, {"named": ["new.md", "both.md"]}, "staged\n", "unstaged\n"),
        ({"GIT_INDEX_FILE": "/another/.git/index"}, {}, "unstaged\n", "unstaged\n"),
        ({"PRE_COMMIT": "1"}, {}, "unstaged\n", None),
    ],
)
def test_what_a_check_sees_as_a_hook_of_git(busy, monkeypatch, variables, options, both, new):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    seen = contents(as_committed(busy.project(), **options).repo)
    assert (seen["both.md"], seen.get("new.md")) == (both, new)


def test_a_check_is_left_as_it_is_when_the_commit_is_the_work_tree(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT", "1")
    for each in sandbox.commit({"a.md": ""}), Sandbox(tmp_path / "plain", git=False).write({"a.md": ""}):
        project = each.project()
        assert as_committed(project) is project


def test_a_git_command_in_a_deleted_folder_is_no_commit(tmp_path):
    assert commits_in("git checkout main", str(tmp_path / "deleted")) == []


@pytest.mark.parametrize("word", ["'it'\\''s", '"a"b"c', '"a"\\;\\'])
def test_a_commit_is_found_before_a_word_whose_quote_never_ends(sandbox, word):
    assert len(commits_in(f"git commit -m x; echo {word}", str(sandbox.root))) == 1

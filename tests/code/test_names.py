import pytest

from doc_check.code import old_versions
from doc_check.engine.check import check
from doc_check.engine.selection import Selection
from support import CODE, Sandbox

RULES = ("unknown-flag", "unknown-symbol")
ARGPARSE = 'parser.add_argument("--mode")\n'
FUNCTION = "def load_settings():\n    pass\n"


def messages(sandbox):
    return [finding.message for finding in sandbox.findings() if finding.rule in RULES]


def after(sandbox, text, old, new, document="CLAUDE.md"):
    return messages(sandbox.commit({document: text, "AGENTS.md": "x\n", **old}).commit(new))


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("cli.py", 'parser.add_argument(\n    "-m",\n    "--NAME",\n    default=1,\n)\n'),
        ("cli.py", '@click.option("--NAME", is_flag=True)\n'),
        ("cli.py", 'if "--NAME" in sys.argv:\n    pass\n'),
        ("cli.py", "import typer\ndef main(\n    SNAKE: bool = typer.Option(False),\n): ...\n"),
        ("cli.js", "program.option('-m, --NAME <value>', 'How');\n"),
        ("cli.ts", "yargs.option('NAME', {type: 'string'});\n"),
        ("main.go", 'var m = flag.String("NAME", "", "How")\n'),
        ("main.go", 'cmd.Flags().BoolVarP(&m, "NAME", "m", false, "How")\n'),
        ("main.rs", "use clap::Parser;\nstruct Args {\n    #[arg(short, long)]\n    SNAKE: bool,\n}\n"),
        ("run.sh", 'case "$1" in\n  -m|--NAME) m=1 ;;\nesac\n'),
        ("bin/tool", 'opts.on("--NAME MODE") { |m| m }\n'),
    ],
)
def test_a_renamed_flag_is_found_in_any_language(sandbox, path, code):
    old, new = (code.replace("NAME", n).replace("SNAKE", n.replace("-", "_")) for n in ("dry-run", "no-op"))
    [message] = after(sandbox, "Run `tool --dry-run`.\n", {path: old}, {path: new})
    commit = sandbox.git("rev-parse", "HEAD")[:7]
    assert message == f"`--dry-run` was dropped from `{path}` in {commit}; the same hunk adds `--no-op`"


@pytest.mark.parametrize(
    ("path", "code", "name", "text"),
    [
        ("a.py", "class NAME(Base):\n    pass\n", "OldStore", "Use `OldStore`."),
        ("a.py", "NAME = 3\n", "MAX_TRIES", "`MAX_TRIES = 3` holds."),
        ("a.py", 'url = os.environ.get("NAME")\n', "APP_URL", "```sh\nexport APP_URL=x\n```"),
        ("a.py", 'size = config["NAME"]\n', "pool_size", "Set `db.pool_size`."),
        ("a.ts", "export const NAME = async () => {};\n", "loadAll", "Call `api.loadAll()`."),
        ("a.ts", "const url = process.env.NAME;\n", "APP_URL", "Set APP_URL first."),
        ("a.ts", "class A {\n  NAME(id: string): void {\n  }\n}\n", "loadOne", "Call `loadOne(id)`."),
        ("a.go", "func (s *Store) NAME() error {\n}\n", "LoadAll", "`Store.LoadAll`을 호출."),
        ("a.rs", "pub(crate) async fn NAME() {}\n", "load_all", "See `store::load_all`."),
        ("A.java", "class A {\n  public static List<X> NAME(int n) {\n  }\n}\n", "loadAll", "`A#loadAll`"),
        ("a.c", "static int NAME(char *p)\n{\n}\n", "load_all", "| `load_all` | reads |\n|-|-|"),
        ("a.xyz", "fn NAME() {}\n", "load_all", "## `load_all`"),
        ("config.yaml", "db:\n  NAME: 3\n", "retries", "`retries` is 3."),
        ("app.toml", "[db]\nNAME = 3\n", "pool-size", "```toml\npool-size = 5\n```"),
        ("settings.py", 'DEFAULTS = {\n    "NAME": 3,\n}\n', "retries", "`retries` is 3."),
        ("a.sh", 'curl "$NAME"\n', "APP_URL", "```sh\necho ${APP_URL}\n```"),
        ("a.ts", 'server.tool("NAME", run);\n', "find_errors", "Ask `find_errors`."),
        ("a.py", "def NAME(): ...\n", "load_all", "Call load_all() first."),
        ("a.py", "def NAME(): ...\n", "load_all", "```python\nrows = load_all()\n```"),
        (".env.example", "NAME=x\n", "APP_URL", "Read `$APP_URL`."),
    ],
)
def test_a_renamed_symbol_is_found_in_any_language(sandbox, path, code, name, text):
    old, new = code.replace("NAME", name), code.replace("NAME", "NEW_ONE")
    [message] = after(sandbox, text + "\n", {path: old}, {path: new})
    assert message.startswith(f"`{name}` was dropped from `{path}`")
    assert message.endswith("`NEW_ONE`")


@pytest.mark.parametrize(
    ("text", "path", "code"),
    [
        ("Use `--force-with-lease`.", "ship.sh", "git push --force-with-lease\n"),
        ("Use `--force-with-lease`.", "ship.py", 'run(["git", "push", "--force-with-lease"])\n'),
        ("Run `git log --mode`.", "cli.py", ARGPARSE),
        ("Run `uv run pytest --mode`.", "cli.py", ARGPARSE),
        ("Run `swag init --mode`.", "scripts/make_report.py", ARGPARSE),
        ("Run `tool --help`.", "cli.py", 'if "--help" in sys.argv: usage()\n'),
        ("`useEffect` is React's.", "a.ts", "import { useEffect } from 'react';\nuseEffect(() => {\n});\n"),
        ("`readFile` is Node's.", "a.js", "const readFile = require('fs').readFile;\n"),
        ("`OPENAI_API_KEY` is needed.", "a.py", 'key = os.getenv("OPENAI_API_KEY")\n'),
        ("`skipLibCheck` is slow.", "tsconfig.json", '{\n  "skipLibCheck": true\n}\n'),
        ("```py\ndef load_settings(): ...\nload_settings()\n```", "a.py", FUNCTION),
        ("Call `load_settings()`.", "tests/test_a.py", FUNCTION),
    ],
)
def test_names_of_other_tools_are_left_alone(sandbox, text, path, code):
    assert after(sandbox, text + "\n", {path: code}, {path: "\n"}) == []


@pytest.mark.parametrize("command", ["scripts/make_report.py ", "make-report ", "pnpm report ", ""])
def test_a_script_owns_the_flags_that_it_is_given(sandbox, command):
    text = f"Use `{command}--mode`.\n"
    assert len(after(sandbox, text, {"scripts/make_report.py": ARGPARSE}, {"scripts/make_report.py": ""})) == 1


@pytest.mark.parametrize("command", ["python cli.py", "uv run tool", "npm run dev --", "python -m tool", "./cli.py"])
def test_a_runner_hands_the_flag_to_our_program(sandbox, command):
    assert len(after(sandbox, f"```sh\n{command} \\\n  --mode=dev\n```\n", {"cli.py": ARGPARSE}, {"cli.py": ""})) == 1


@pytest.mark.parametrize(
    ("document", "text"),
    [
        ("CLAUDE.md", "`load_settings()` was removed."),
        ("CLAUDE.md", "Replace `load_settings()` with your own."),
        ("CLAUDE.md", "**Before**: `load_settings()`"),
        ("CLAUDE.md", "- [x] Test `load_settings()`"),
        (".claude/archive/a.md", "Call `load_settings()`."),
        (".claude/notes/2026-01-05-review.md", "Call `load_settings()`."),
    ],
)
def test_text_about_the_past_is_left_alone(sandbox, document, text):
    assert after(sandbox, text + "\n", {"a.py": FUNCTION}, {"a.py": ""}, document) == []


@pytest.mark.parametrize(
    ("new", "count"),
    [
        ({"b.py": FUNCTION}, 0),
        ({"tests/test_a.py": "load_settings()\n"}, 0),
        ({"b.py": "x = 1-load_settings()\n"}, 0),
        ({"b.py": "# once load_settings\n"}, 1),
        ({"b.py": "def load_settings_file(): ...\n"}, 1),
        ({"CHANGELOG.md": "load_settings\n"}, 1),
        ({"known.json": '{"entries": [{"subject": "load_settings"}]}'}, 1),
        ({"tasks.json": '[{"title": "Speed up load_settings"}]'}, 1),
        ({".claude/doc-sync.jsonl": '{"load_settings": 1}\n'}, 1),
        ({"data/calls.json": '{"load_settings": 1}'}, 1),
        ({"test-results.xml": '<case name="load_settings"/>'}, 1),
        ({"app.json": '{"load_settings": true}'}, 0),
        ({"tools.json": '[{"name": "load_settings"}]'}, 0),
        ({"package.json": '{"scripts": {"go": "run load_settings"}}'}, 0),
    ],
)
def test_what_keeps_a_name_alive(sandbox, new, count):
    text = "Before a run call `load_settings()`.\n"
    assert len(after(sandbox, text, {"a.py": FUNCTION}, {"a.py": "", **new})) == count


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("`APP_POOL_SIZE`", 'os.getenv("APP_POOL_SIZE")\n', "class S(BaseSettings):\n    pool_size: int\n"),
        ("`tool --no-color`", 'add_argument("--no-color")\nadd_argument("--color")\n', 'add_argument("--color")\n'),
        (
            "`tool --dry-run`",
            'add_argument("--dry-run")\n',
            "import typer\ndef f(dry_run: bool = typer.Option(0)): 0\n",
        ),
    ],
)
def test_a_name_that_a_library_derives_is_alive(sandbox, text, old, new):
    assert after(sandbox, text + "\n", {"a.py": old}, {"a.py": new}) == []


@pytest.mark.parametrize(
    ("script", "count"), [('APP_URL=x\ncurl "$APP_URL"', 0), ("APP_URL=$(host)", 0), ("APP_URL=x app", 1)]
)
def test_a_variable_that_a_listing_sets_and_reads_is_its_own(sandbox, script, count):
    assert len(after(sandbox, f"```sh\n{script}\n```\n", {"a.sh": 'curl "$APP_URL"\n'}, {"a.sh": ""})) == count


def test_an_unrelated_newcomer_is_no_replacement(sandbox):
    new = "def draw(canvas, colour):\n    canvas.fill(colour)\n    return canvas\n"
    [message] = after(sandbox, "Call `load_settings()`.\n", {"a.py": FUNCTION}, {"a.py": new})
    assert "draw" not in message


def test_a_replacement_that_is_gone_too_is_not_named(sandbox):
    sandbox.commit({"CLAUDE.md": "`--mode`\n", "a.py": ARGPARSE}).commit({"a.py": ARGPARSE.replace("mode", "kind")})
    [message] = messages(sandbox.commit({"a.py": ""}))
    assert "--kind" not in message


def test_the_commit_and_file_are_the_last_to_have_the_name(sandbox):
    sandbox.commit({"CLAUDE.md": "Call `load_settings()`.\n", "z.py": FUNCTION})
    sandbox.commit({"z.py": None, "b.py": FUNCTION})
    for n in range(5):
        sandbox.commit({"b.py": FUNCTION + f"x = {n}\n"})
    commit = sandbox.commit({"b.py": "x = 4\n"}).git("rev-parse", "HEAD")[:7]
    assert messages(sandbox.commit({"b.py": "x = 5\n"})) == [f"`load_settings` was dropped from `b.py` in {commit}"]


def test_uncommitted_and_unsaved_changes_count(sandbox):
    project = sandbox.commit({"CLAUDE.md": "Pass `--mode`.\n", "a.py": ARGPARSE}).project()
    [finding] = check(project.with_changes({"a.py": None}), Selection()).findings
    assert finding.span == (1, 7, 1, 13)
    assert messages(sandbox.write({"a.py": ""})) == ["`--mode` was dropped from `a.py` in the uncommitted change"]


def test_a_name_typed_later_is_judged_too(sandbox):
    project = sandbox.commit({"CLAUDE.md": "`other_name`\n", "a.py": FUNCTION}).commit({"a.py": ""}).project()
    assert check(project, Selection()).findings == []
    [finding] = check(project.with_changes({"CLAUDE.md": b"`load_settings`\n"}), Selection()).findings
    assert finding.rule == "unknown-symbol"


def test_many_names_at_once(sandbox):
    text = "".join(f"- `step_{n}()` and `old_{n}()`\n" for n in range(20))
    old = {"a.py": CODE + CODE.replace("step", "old")}
    assert len(after(sandbox, text, old, {"a.py": "", "b.py": CODE})) == 20


def test_a_history_beyond_the_budget_still_shows_the_latest_and_the_deepest_cut(sandbox, monkeypatch):
    monkeypatch.setattr(old_versions, "RECENT_BYTES", 1500)
    monkeypatch.setattr(old_versions, "SPREAD_BYTES", 1500)
    sandbox.commit({"CLAUDE.md": "`--mode` and `load_settings()`\n", "a.py": FUNCTION + CODE})
    for n in range(6):
        sandbox.commit({"a.py": CODE + f"x = {n}\n"})
    sandbox.commit({"a.py": CODE + ARGPARSE}).commit({"a.py": CODE + ARGPARSE.replace("mode", "kind")})
    repo = sandbox.project().repo
    assert len(old_versions.old_versions(repo.history.past, repo.git)) == 2
    assert len(messages(sandbox)) == 2


@pytest.mark.parametrize("options", [["--depth=1"], ["--filter=blob:none"], ["--filter=tree:0"], ["--sparse"]])
def test_clones_that_lack_evidence_report_nothing(sandbox, tmp_path, options):
    text = "Call `load_settings()`, at `src/b.py:1`.\n"
    new = {"a.py": "", "src/b.py": FUNCTION if options == ["--sparse"] else "x\n"}
    sandbox.commit({"CLAUDE.md": text, "a.py": FUNCTION}).commit(new).git("config", "uploadpack.allowFilter", "true")
    sandbox.git("clone", "-q", *options, sandbox.root.as_uri(), str(tmp_path / "clone"))
    assert Sandbox(tmp_path / "clone", git=False).findings() == []


@pytest.mark.parametrize("git", [True, False])
def test_no_commit_and_no_git(tmp_path, git):
    assert Sandbox(tmp_path, git).write({"CLAUDE.md": "`--mode`, `a.py:1`\n", "a.py": "x\n"}).findings() == []

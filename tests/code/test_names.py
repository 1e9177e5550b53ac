import pytest

from doc_check.claims.judge import judge_of
from doc_check.claims.names import NAMES
from support import Sandbox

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
    [message] = after(sandbox, f"Run `{path} --dry-run`.\n", {path: old}, {path: new})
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
        ("app.toml", "[db]\nNAME = 3\n", "pool-size", "Raise `pool-size`."),
        ("a.sql", "CREATE TABLE NAME (\n  id INT\n);\n", "order_rows", "Orders are in order_rows."),
        ("a.sql", "CREATE TABLE t (\n  row_id INT,\n  NAME TEXT\n);\n", "maker", "```\nrow_id: INT\nmaker: TEXT\n```"),
        ("a.py", "class A:\n    def f(self):\n        self.NAME = 1\n", "row_count", "See `row_count`."),
        ("a.ts", "class A {\n  private NAME(x: {\n", "buildUrl", "See `buildUrl()`."),
        ("web/package.json", '{"name": "NAME"}', "@shop/utils", "Shared code is in `@shop/utils`."),
        ("a.sh", 'curl "$NAME"\n', "APP_URL", "```sh\necho ${APP_URL}\n```"),
        ("a.ts", 'server.tool("NAME", run);\n', "find_errors", "Ask `find_errors`."),
        ("a.py", "def NAME(): ...\n", "load_all", "Call load_all() first."),
        ("a.py", "def NAME(): ...\n", "load_all", "```python\nrows = load_all()\n```"),
        (".env.example", "NAME=x\n", "APP_URL", "Read `$APP_URL`."),
        ("a.go", "type Options struct {\n\tNAME time.Duration\n}\n", "DialTimeout", "Set DialTimeout."),
        ("a.go", "const (\n\tNAME = iota\n)\n", "StatusPaid", "See `StatusPaid`."),
        ("a.rs", "pub enum Event {\n    Other,\n    NAME(u32),\n}\n", "OrderPlaced", "See `Event::OrderPlaced`."),
        ("A.cs", "class A\n{\n  public decimal NAME { get; set; }\n}\n", "UnitPrice", "See `UnitPrice`."),
        ("a.py", "class A(Base):\n    NAME = Column(Float)\n", "tax_rate", "See `tax_rate`."),
        ("a.sql", "create table public.NAME (id int);\n", "order_rows", "Orders are in order_rows."),
        ("a.sql", "create table t (\n  NAME timestamptz\n);\n", "sent_at", "Sort by `sent_at`."),
        ("a.prisma", "model NAME {\n}\n", "GiftCard", "See `GiftCard`."),
        ("a.tsx", "export function NAME() {}\n", "CartBadge", "Use `<CartBadge />`."),
        ("web/package.json", '{"name": "NAME"}', "@shop/utils", '```ts\nimport { a } from "@shop/utils";\n```'),
        ("pyproject.toml", '[project]\ndependencies = ["NAME>=5"]\n', "celery", "Jobs run on `celery`."),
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
        ("Call `load_settings()`.", "tests/test_a.py", FUNCTION),
    ],
)
def test_names_of_other_tools_are_left_alone(sandbox, text, path, code):
    assert after(sandbox, text + "\n", {path: code}, {path: "\n"}) == []


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("```js\nfetch({ hasMore: true })\n```", "CLAUDE.md"),
        ("Go on while `hasMore` is true.", ".claude/commands/page.md"),
    ],
)
def test_a_field_in_a_sample_or_a_skill_needs_a_neighbour_from_its_file(sandbox, text, document):
    page = {"a.ts": "interface Page {\n  hasMore: boolean\n  pageSize: number\n}\n"}
    assert after(sandbox, text, page, {"a.ts": "pageSize\n"}, document) == []
    assert (
        len(after(sandbox, text.replace("hasMore", "pageSize, hasMore"), page, {"a.ts": "pageSize\n"}, document)) == 1
    )


@pytest.mark.parametrize(
    ("variable", "now", "count"),
    [
        ("OPENAI_API_KEY", {"requirements.txt": "openai\n"}, 0),
        ("OPENAI_API_KEY", {"requirements.txt": "flask\n"}, 1),
        ("APP_MAX_SIZE", {"b.py": "class S(BaseSettings):\n    max_size: int\n"}, 0),
        ("APP_MAX_SIZE", {"b.py": "max_size = 1\n"}, 1),
    ],
)
def test_a_library_may_read_a_variable_by_itself(sandbox, variable, now, count):
    old = {"a.py": f'x = os.getenv("{variable}")\n'}
    assert len(after(sandbox, f"Set {variable}.\n", old, {"a.py": "", **now})) == count


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("tests/test_a.py", "load_settings()\n", 0),
        ("a.yaml", "# load_settings: 1\n", 0),
        ("b.py", "# It was load_settings.\n", 1),
        ("notes.txt", "load_settings\n", 1),
        ("known.json", '{"version": 2, "entries": [{"subject": "load_settings"}]}', 1),
        ("b.bin", "\0 load_settings", 1),
    ],
)
def test_what_keeps_a_name_alive(sandbox, path, text, count):
    assert len(after(sandbox, "Call `load_settings()`.\n", {"a.py": FUNCTION}, {"a.py": "", path: text})) == count


def test_a_name_is_followed_to_the_last_file_that_had_it(sandbox):
    sandbox.commit({"CLAUDE.md": "Call `load_settings()`.\n", "a.py": FUNCTION}).commit({"a.py": "", "b.py": FUNCTION})
    assert messages(sandbox.write({"b.py": ""})) == [
        "`load_settings` was dropped from `b.py` in the uncommitted change"
    ]


def test_a_name_that_a_merge_left_out_names_the_merge(sandbox):
    sandbox.commit({"a.py": ""}).git("checkout", "-qb", "side")
    sandbox.commit({"CLAUDE.md": "Call `load_settings()`.\n", "a.py": FUNCTION}).git("checkout", "-q", "main")
    sandbox.commit({"b.py": ""}).git("merge", "-q", "--no-commit", "side")
    sandbox.commit({"a.py": ""})
    assert messages(sandbox) == [f"`load_settings` was dropped from `a.py` in {sandbox.git('rev-parse', 'HEAD')[:7]}"]


def test_a_new_line_is_warned_of_until_it_is_committed(sandbox):
    sandbox.commit({"CLAUDE.md": "# P\n", "a.py": FUNCTION}).commit({"a.py": ""}).commit({"b.py": ""})
    assert len(messages(sandbox.write({"CLAUDE.md": "Call `load_settings()`, or `never_there()`.\n"}))) == 1
    assert messages(sandbox.commit()) == []


def test_the_flags_of_a_deleted_script_go_with_its_path(sandbox):
    assert after(sandbox, "Run `python cli.py --mode x`.\n", {"cli.py": ARGPARSE}, {"cli.py": None}) == []


def test_a_flag_may_be_given_to_an_installed_program(sandbox):
    old = {"src/cli.py": ARGPARSE, "pyproject.toml": '[project.scripts]\nshop = "cli:main"\n'}
    assert len(after(sandbox, "Run `uv run shop --mode x`.\n", old, {"src/cli.py": ""})) == 1


def test_a_parser_may_derive_a_negative_flag(sandbox):
    old, new = 'p.add_argument("--no-tint")\n', 'p.add_argument("--tint", action=BooleanOptionalAction)\n'
    assert after(sandbox, "Use `--no-tint`.\n", {"cli.py": old}, {"cli.py": new}) == []


def test_each_of_many_names_in_one_hunk_has_its_own_successor(sandbox):
    code = "".join(f"def load_{n}():\n    pass\n" for n in range(50))
    text = "".join(f"- `load_{n}()`\n" for n in range(50))
    found = after(sandbox, text, {"a.py": code}, {"a.py": code.replace("load", "read")})
    assert [message.rpartition(" ")[2] for message in found] == [f"`read_{n}`" for n in range(50)]


def test_a_sparse_checkout_hides_no_use(sandbox):
    sandbox.commit({"CLAUDE.md": "Call `load_settings()`.\n", "a.py": FUNCTION})
    sandbox.commit({"a.py": None, "lib/b.py": FUNCTION}).git("sparse-checkout", "set", "web")
    assert messages(sandbox) == []


def test_a_partial_clone_cannot_tell(sandbox, tmp_path):
    after(sandbox, "Call `load_settings()`.\n", {"a.py": FUNCTION}, {"a.py": ""})
    sandbox.git("config", "uploadpack.allowFilter", "true")
    sandbox.git("clone", "-q", "--filter=blob:none", sandbox.root.as_uri(), str(tmp_path / "clone"))
    project = Sandbox(tmp_path / "clone", git=False).project()
    [verdict] = judge_of(project).verdicts(NAMES, project.documents(["CLAUDE.md"]))
    assert verdict.status == "unknown"


def test_the_stored_words_follow_each_edit(sandbox):
    filler = " ".join(f"`absent_{n}`" for n in range(20))
    sandbox.commit({"CLAUDE.md": f"Call `load_settings()`. {filler}\n", "a.py": FUNCTION, "b.py": "load_settings()\n"})
    steps = [
        ({}, 0),
        ({"a.py": "x = 1\n"}, 0),
        ({"b.py": "y = 1\n"}, 1),
        ({"c.py": "def brand_new():\n    load_settings()\n"}, 0),
        ({"AGENTS.md": "Call `brand_new()`, and not `never_there()`.\n"}, 0),
        ({"c.py": None}, 1),
    ]
    for change, count in steps:
        printed = sandbox.write(change).run("doc-check", "--format", "concise").stdout
        assert printed.count("warning[unknown-symbol]") == count
        assert printed == sandbox.run("doc-check", "--format", "concise", "--no-cache").stdout


@pytest.mark.parametrize(
    ("module", "path", "now", "count"),
    [
        ("shop.api.main", "src/shop/api/main.py", {}, 1),
        ("shop::geom", "src/geom/mod.rs", {}, 1),
        ("shop.api.main", "shop/api/main.py", {"shop/api/main/__init__.py": ""}, 0),
        ("shop.api.main", "shop/api/main.py", {"shop/api/__init__.py": "from . import server as main\n"}, 0),
        ("shop.api", "shop/api/__init__.py", {"shop/api/server.py": "x = 1\n"}, 0),
    ],
)
def test_a_module_that_is_gone(sandbox, module, path, now, count):
    assert len(after(sandbox, f"See `{module}`, and `os.path`.\n", {path: FUNCTION}, {path: None, **now})) == count


@pytest.mark.parametrize(("text", "count"), [("**load_settings**", 1), ("load_settings*", 0), ("a/load_settings", 0)])
def test_a_name_may_be_bold_but_no_part_of_a_pattern_or_a_path(sandbox, text, count):
    assert len(after(sandbox, f"See {text} first.\n", {"a.py": FUNCTION}, {"a.py": ""})) == count


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.rb", "class A\n  hasMany :rows\nend\n"),
        ("a.go", "func f() {\n\thasMany(rows)\n}\n"),
        ("App.TestProject/A.cs", "class A {\n  public void hasMany() {}\n}\n"),
    ],
)
def test_a_call_or_a_test_defines_nothing(sandbox, path, code):
    assert after(sandbox, "Use `hasMany`.\n", {path: code}, {path: "\n"}) == []


def test_a_workflow_keeps_a_name_alive_whatever_it_is_called(sandbox):
    old = {"a.py": "UPLOAD_KEY = 1\n", ".github/workflows/coverage.yaml": "env:\n  UPLOAD_KEY: x\n"}
    assert after(sandbox, "Set UPLOAD_KEY.\n", old, {"a.py": "\n"}) == []


def test_a_flag_may_be_derived_from_a_field(sandbox):
    old = {"cli.ts": "cli.option('--bail <n>', 'Stop');\ncli.option('--watch', 'Stay');\n"}
    new = {"cli.ts": "const options = {\n  bail: {\n    description: 'Stop',\n  },\n};\n"}
    [message] = after(sandbox, "Pass `--bail` or `--watch`.\n", old, new)
    assert message.startswith("`--watch` was dropped")

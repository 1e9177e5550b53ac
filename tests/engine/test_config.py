import pytest

from doc_check.core.config.load import parse_config
from doc_check.core.errors import DocCheckError
from support import CHECKOUT


def test_the_documented_configuration_loads_as_notepad_saves_it():
    text = (CHECKOUT / "docs/configuration.md").read_text().split("```toml\n")[1].split("```")[0]
    config = parse_config(".doc-check.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert (config.lines, config.launch_lines, config.sync.max_files) == (200, 500, 5)
    assert config.registered.match("notes/store-plan.md")
    assert config.graph.standalone["logs"].match("wiki/logs/1.md")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('include = "docs"', "`include` must be a list of strings"),
        ('include = ["../x/**"]', "points outside the project"),
        ("[limits]\nlines = true", "`limits.lines` must be a whole number"),
        ("[limits]\nlaunch_lines = 3", "the nearest is `launch-lines`"),
        ("limits = 3", "`limits` must be a table"),
        ('[rules]\nline-limit = "on"', '"off", "warning" or "error"'),
        ('[index]\nfile = "a.md"', r"must be written \[\[index\]\]"),
        ('[[index]]\nfile = "a.md"', "`index.covers` is missing"),
        ("[sync]\nlog = '.git/config'", "inside the project"),
        ("[summary]\noutput = 'a\\b.md'", "backslash"),
        (f'include = ["{"{a,b}" * 10}"]', "expand to more than 256"),
        ("[summary]\nindex = 1", "must be true or false"),
        ("[[fact]]\nsays = '{}'", "must hold one"),
        ("[[fact]]\nsays = '{} tools'", "either `count` or `value`"),
        ("[[fact]]\nsays = '{} tools'\nvalue = 'a.toml'", "a file and a key"),
        ("[[override]]\nlimits = { lines = 3 }", "`override.paths` is missing"),
        ("[[override]]\npaths = []", "`override.paths` is empty"),
        ("[[override]]\npaths = ['a']\nrules.repeated-text.min-tokens = 3", "can only set a level"),
    ],
)
def test_a_bad_value_names_the_file_and_the_key(text, says):
    with pytest.raises(DocCheckError, match=rf"^x\.toml: .*{says}"):
        parse_config("x.toml", text.encode())


def test_levels_override_defaults(sandbox):
    sandbox.write({"CLAUDE.md": "[a](gone.md) is not yet tested.\n\n<!-- Never push. -->\n"})
    levels = 'broken-reference = "warning"\nundated-claim = "error"\nhidden-instruction = "off"\n'
    assert sandbox.write({"pyproject.toml": f"[tool.doc-check.rules]\n{levels}"}).spots() == [
        "CLAUDE.md:1:5 broken-reference warning",
        "CLAUDE.md:1:17 undated-claim error",
    ]


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("pyproject.toml", "[tool.doc_check]\n", "[tool.doc_check] are not read; write [tool.doc-check]"),
        ("pyproject.toml", "[tool]\nDocCheck = {}\n", "[tool.DocCheck] are not read"),
        ("pyproject.toml", "[doc-check]\n", "[doc-check] are not read"),
        ("pyproject.toml", "[tools.doc-check]\n", "[tools.doc-check] are not read"),
        *(
            (name, "", f"{name} is not read; settings go in .doc-check.toml")
            for name in ("doc-check.toml", ".doc_check.toml", ".doccheck.toml", ".doc-check.yml", ".doc-checkrc")
        ),
    ],
)
def test_settings_under_a_near_miss_fail_the_run(sandbox, name, text, says):
    done = sandbox.write({"CLAUDE.md": "Be brief.\n", name: text}).run("doc-check")
    assert (done.returncode, says in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["doc-check.json", "doc-check.yml", "doc-check", ".doc-check.toml.bak"])
def test_a_report_or_a_backup_is_not_taken_for_settings(sandbox, name):
    done = sandbox.write({"CLAUDE.md": "Be brief.\n", name: "x"}).run("doc-check")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("other", [{"doc_check.toml": ""}, {"pyproject.toml": "[tool.doc-check]\n"}])
def test_settings_beside_those_in_use_are_named(sandbox, other):
    done = sandbox.write({"CLAUDE.md": "Be brief.\n", ".doc-check.toml": "", **other}).run("doc-check")
    assert (done.returncode, f"not used: {min(other)}." in done.stderr) == (0, True)


def test_the_last_override_that_gives_a_setting_wins(sandbox):
    text = "[a](gone.md)\n\nBe brief.\n"
    sandbox.write({"CLAUDE.md": text, "api/CLAUDE.md": text, "api/kept/CLAUDE.md": text})
    settings = """
        rules = { broken-reference = "off" }
        limits = { lines = 2 }
        [[override]]
        paths = ["api/**"]
        rules = { broken-reference = "warning" }
        limits = { lines = 3, characters = 9 }
        [[override]]
        paths = ["api/kept/**"]
        rules = { broken-reference = "error", size-limit = "off" }
    """
    assert sandbox.write({".doc-check.toml": settings}).spots() == [
        "CLAUDE.md:3:1 line-limit error",
        "api/CLAUDE.md:1:1 size-limit error",
        "api/CLAUDE.md:1:5 broken-reference warning",
        "api/kept/CLAUDE.md:1:5 broken-reference error",
    ]


def test_an_override_cannot_name_an_unknown_rule(sandbox):
    settings = '[[override]]\npaths = ["*.md"]\nrules = { line-limt = "off" }\n'
    done = sandbox.write({"CLAUDE.md": "Be brief.\n", ".doc-check.toml": settings}).run("doc-check")
    assert (done.returncode, "the nearest is `line-limit`" in done.stderr) == (2, True)


RELEASED_RULES = """
    bad-encoding broken-import broken-line broken-quote broken-reference broken-section context-budget drifted-copy
    fragile-import hidden-instruction idle-config line-limit lost-description memory-note merge-conflict
    missing-from-index obsolete-document orphan-document repeated-text rule-scope size-limit stale-fact stale-summary
    summary-marker superseded-cycle superseded-reference truncated-file unclosed-fence undated-claim unknown-command
    unknown-flag unknown-relation unknown-symbol unknown-type unloaded-file unused-suppression
"""


def test_settings_open_with_every_rule_and_option_that_was_released(sandbox):
    levels = "".join(f'{name}.level = "warning"\n' for name in RELEASED_RULES.split())
    settings = f"[rules]\n{levels}repeated-text.min-tokens = 30\n"
    assert sandbox.write({"CLAUDE.md": "Be brief.\n", ".doc-check.toml": settings}).spots() == []


def test_a_baseline_or_a_suppression_may_name_a_rule_that_is_not_installed(sandbox):
    entry = '{"path": "CLAUDE.md", "rule": "old-rule", "subject": "x", "count": 1}'
    files = {
        "CLAUDE.md": "<!-- doc-check: ignore[old-rule] -->\nBe brief.\n",
        "known.json": f'{{"version": 2, "entries": [{entry}]}}',
    }
    assert sandbox.write(files).run("doc-check", "--baseline", "known.json").returncode == 0

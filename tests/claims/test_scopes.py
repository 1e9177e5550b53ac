"""A rule's `paths:`."""

import pytest

from support import CODE

RULE_FILE = ".claude/rules/billing.md"
FILES = {"src/billing/tax.py": CODE, "src/main.py": ""}


def rule(*globs):
    return {RULE_FILE: "---\npaths:\n" + "".join(f'  - "{glob}"\n' for glob in globs) + "---\nRound down.\n"}


@pytest.mark.parametrize(
    "glob", ["src/billing/**", "/src/billing/*.py", "billing/**", "**/billing/**/*.{py,pyi}", "src/billing/tax.py"]
)
def test_a_renamed_folder_is_an_error_with_a_fix(sandbox, glob):
    sandbox.commit({**FILES, **rule(glob, "src/main.py")})
    sandbox.commit({"src/billing/tax.py": None, "src/payments/tax.py": CODE})
    assert sandbox.spots("rule-scope") == [f"{RULE_FILE}:3:6 error"]
    assert sandbox.fixes() == rule(glob.replace("billing", "payments"), "src/main.py")


def test_a_folder_that_left_the_rules_reach_gets_no_fix(sandbox):
    nested = {f"web/{RULE_FILE}": rule("billing/**")[RULE_FILE]}
    sandbox.commit({"web/billing/tax.py": CODE, **nested}).commit({"web/billing/tax.py": None, "billing/tax.py": CODE})
    assert (sandbox.spots("rule-scope"), sandbox.fixes()) == ([f"web/{RULE_FILE}:3:6 error"], {})


@pytest.mark.parametrize("glob", ["src/billing/**", "**/tax.*"])
@pytest.mark.parametrize(("others", "severity"), [((), "error"), (("src/*.py",), "warning")])
def test_deleted_files_are_an_error_if_the_rule_never_loads(sandbox, glob, others, severity):
    sandbox.commit({**FILES, **rule(glob, *others)}).commit({"src/billing/tax.py": None})
    assert sandbox.spots("rule-scope") == [f"{RULE_FILE}:3:6 {severity}"]


@pytest.mark.parametrize(
    ("globs", "messages"),
    [
        (["src/**", "**/*.pyi", "**/auth/**", "!lib/**", "dist/**", "dist/a.js"], []),
        (["src/**", "lib/**"], ["`lib/**` matches no file"]),
        (["*.go", "*.rs"], ["none of these 2 globs matches a file, so this rule never loads"]),
        (["app/[id]/a.ts"], ["`app/[id]/a.ts` matches no file, since `[…]` stands for one character"]),
        (["{a,b}" * 8 + str(n) for n in range(5)], ["this rule's globs expand to too many patterns to check"]),
    ],
)
def test_globs_that_never_matched(sandbox, globs, messages):
    found = sandbox.commit({**FILES, ".gitignore": "dist/\n", **rule(*globs)}).findings("rule-scope")
    assert [(each.message, each.severity) for each in found] == [(message, "warning") for message in messages]

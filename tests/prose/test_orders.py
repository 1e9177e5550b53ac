import pytest

from doc_check.markdown.prose.orders import Force, has_open_task, strongest_order

ORDERS = {
    Force.BAN: [
        "Never push to main.",
        "- **Secrets**: do not log them",
        "Use the wrapper, never the raw client.",
        "If the hook fails, don't skip it.",
        "Handlers must not block.",
        "You never edit generated files.",
        "Never embed a key.",
        "`--force` is forbidden.",
        "main에 직접 푸시하지 마세요",
        "直接コミットは禁止",
        "不要修改生成的文件",
    ],
    Force.DEMAND: [
        "Always run the tests.",
        "Every route must have a test.",
        "From now on the cache stays off.",
        "**Important:** the port is fixed.",
        "반드시 테스트를 실행",
    ],
    Force.ADVICE: [
        "Use tabs.",
        "Slow (prefer the cache)",
        "1. ✅ Prefer small functions",
        "When in doubt, ask first.",
        "Names should be short.",
    ],
    Force.STEP: [
        "Add a cache for prices",
        "Run `make`",
        "Before you commit, run the linter.",
        "Run tests.",
    ],
}
NO_ORDERS = [
    "It was never served.",
    "The flag, never used, went away.",
    "The parser always returns a list.",
    "Always-on mode",
    "The tests do not need a network.",
    "Build commands",
    "Build times are short.",
    "Use cases",
    "**Test**: the suite",
    "It can parse, check and fix files.",
    "The server answers 403 Forbidden.",
    "Renamed `must_exist` and `never run`.",
    'The dialog says "do not close this window".',
    "```\nNever push to main.\n```",
    "**Important:**",
    "非常に速い",
    "",
]


@pytest.mark.parametrize(("text", "force"), [(text, force) for force, texts in ORDERS.items() for text in texts])
def test_an_order_has_its_force(text, force):
    assert strongest_order(text).force == force


@pytest.mark.parametrize("text", NO_ORDERS)
def test_a_report_is_no_order(text):
    assert strongest_order(text) is None


def test_the_strongest_order_of_a_passage_wins():
    assert strongest_order("Fixed the cart.\n- Use the new API\n- Never call the old one") == ("Never", Force.BAN)


def test_a_line_of_a_changelog_is_too_weak_for_advice():
    assert strongest_order("- Add a cache for prices", Force.ADVICE) is None
    assert strongest_order("- Keep the cache off", Force.ADVICE) == ("Keep", Force.ADVICE)


def test_only_an_empty_checkbox_is_an_open_task():
    assert has_open_task("Done:\n  - [ ] Paint")
    assert not has_open_task("- [x] Paint `[ ] `")

"""The map under a mouse, a keyboard and a finger."""

import pytest
from playwright.sync_api import expect

from graph.page_parts import boxes, labelled, title
from graph.sample_wiki import sample_wiki

PHONES = [{"width": 390, "height": 750}, {"width": 844, "height": 360}, {"width": 667, "height": 330}]
CHAIN = {"CLAUDE.md": "# Root\n[a](.claude/a.md)\n"}
CHAIN |= {f".claude/{this}.md": f"# {this}\n[x]({following}.md)\n" for this, following in ("ab", "bc", "ca")}


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_selected(page, path):
    expect(page.locator("#nodes .selected")).to_have_attribute("data-id", path)


def test_a_click_on_a_label_selects_its_note(open_page):
    page = open_page(sample_wiki(80, 150))
    for label, clicks in zip(boxes(page, "#labels [data-for]")[:6], [1, 2] * 3, strict=True):
        page.mouse.click(*middle(label), click_count=clicks)
        expect_selected(page, label["for"])
        page.keyboard.press("Escape")
    page.locator("#labels .alarm").click()
    expect(page.locator("#results h2")).to_have_text("Unexplained orphans (6)")


def test_a_double_click_in_the_panel_is_one_step(open_page):
    page = open_page(CHAIN)
    page.locator("#hubs").get_by_text(".claude/b.md").click()
    steps = page.evaluate("history.length")
    page.locator("#selection .row").last.dblclick()
    expect_selected(page, ".claude/c.md")
    assert (page.evaluate("history.length"), page.evaluate("getSelection().toString()")) == (steps + 1, "")
    page.locator("#selection .row").last.click()
    expect_selected(page, ".claude/a.md")


def test_the_keyboard_stays_in_the_panel(open_page):
    page = open_page(CHAIN)
    page.locator("#hubs .row", has_text=".claude/b.md").press("Enter")
    expect(title(page)).to_be_focused()
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    expect_selected(page, ".claude/a.md")
    expect(title(page)).to_be_focused()
    for key in "Shift+Tab", "Enter":
        page.keyboard.press(key)
    expect_selected(page, ".claude/b.md")
    expect(title(page)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#figures h2")).to_be_focused()


@pytest.mark.parametrize("size", PHONES, ids=str)
def test_on_a_phone_hubs_can_be_read_and_marks_tapped(open_page, size):
    page = open_page(sample_wiki(120, 200))
    page.set_viewport_size(size)
    page.reload()
    [frame] = boxes(page, "#map")
    assert frame["width"] * frame["height"] > 0.45 * size["width"] * size["height"]
    hubs = page.locator("#hubs .name").all_inner_texts()[:4]
    assert set(hubs) <= set(labelled(page))
    assert min(mark["width"] for mark in boxes(page, "#nodes .node:not(.orphan)")) >= 7
    top = min(boxes(page, "#nodes .node:not(.orphan)"), key=lambda mark: middle(mark)[1])
    page.touchscreen.tap(middle(top)[0], top["top"] - 2)
    expect_selected(page, top["id"])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Fit").tap()
    assert hubs[0] in labelled(page, ".node:not(.orphan)")


def test_a_finger_may_miss_a_mark_by_more_than_a_mouse(open_page):
    page = open_page({"CLAUDE.md": "Hello\n"})
    [mark] = boxes(page, "#nodes .node")
    beside = mark["left"] - 15, middle(mark)[1]
    page.mouse.click(*beside)
    expect(page.locator("#selection")).to_be_empty()
    page.touchscreen.tap(*beside)
    expect_selected(page, "CLAUDE.md")


def test_a_bookmark_to_a_note_that_is_gone_says_so_and_offers_its_namesakes(open_page):
    page = open_page(CHAIN)
    address = page.url
    page.goto("about:blank")
    page.goto(f"{address}#note=<b>old/a.md")
    expect(page.locator("#results .notice")).to_contain_text("<b>old/a.md is not on this map")
    page.locator("#results .row").click()
    expect_selected(page, ".claude/a.md")


def test_a_note_says_when_the_filters_hide_its_links(open_page):
    page = open_page(CHAIN)
    page.get_by_label("reference").uncheck()
    page.locator("#hubs").get_by_text(".claude/a.md").click()
    expect(page.locator("#selection .notice")).to_have_text("The filters hide 3 of its links.")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("#selection .row")).to_have_count(3)
    expect(page.locator("#selection .notice")).to_have_count(0)


def test_labels_tell_namesakes_apart(open_page):
    long = "a-folder-with-a-very-long-name-{}-and-more-words-after-it/SKILL.md"
    names = ["README.md", "api/README.md", "x/docs/README.md", "y/docs/README.md", long.format(1), long.format(2)]
    paths = [f".claude/{name}" for name in names]
    page = open_page(dict.fromkeys(paths, "x\n") | {"CLAUDE.md": "".join(f"[x]({path})\n" for path in paths)})
    labels = page.locator("#labels [data-for^='.claude']").all_text_contents()
    assert sorted(labels) == sorted([".claude/README.md", *names[1:]])

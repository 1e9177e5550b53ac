import pytest

from doc_check.markdown.prose.dates import date_in, day_in


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2026-03-02", "2026-03-02"),
        ("2026/3/2", "2026-03-02"),
        ("2026_03_02", "2026-03-02"),
        ("2026. 3. 2", "2026-03-02"),
        ("2026년 3월 2일", "2026-03-02"),
        ("2026年3月2日", "2026-03-02"),
        ("March 2nd, 2026", "2026-03-02"),
        ("2 Sept. 2026", "2026-09-02"),
        ("Mar 2026", "2026-03"),
        ("2026-03", "2026-03"),
        ("2026年3月", "2026-03"),
        ("2026년", "2026"),
        ("Q1 2026", "2026"),
        ("02/03/2026", "2026"),
    ],
)
def test_a_date_is_read_whole(text, iso):
    assert date_in(f"On {text}, it shipped") == (iso, 3, 3 + len(text))


@pytest.mark.parametrize(
    "text",
    [
        "Marketing 2026",
        "Decisions 2026",
        "Junior 3, 2026",
        "Dismay 2026",
        "2026",
        "2026-13",
        "2025-2026",
        "12026-03",
        "",
    ],
)
def test_what_is_no_date(text):
    assert date_in(text) is None


def test_a_day_is_sought_past_rougher_dates():
    assert day_in("The March 2026 plan, of 2026-02-11").iso == "2026-02-11"
    assert day_in("March 2026") is None

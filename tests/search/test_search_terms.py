import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc_check.search.terms import LONGEST_TERM, query_terms, terms

SPELLINGS = ["rateLimit", "RateLimit", "rate_limit", "RATE_LIMIT", "rate-limit"]


@pytest.mark.parametrize(
    ("query", "text", "other"),
    [
        ("refunding", "Refunds take a week.", "A fund takes a week."),
        ("환불", "환불은 일주일 안에 처리한다.", "배송은 일주일 걸린다."),
        ("환불을", "환불이 늦어지면 알린다.", "배송이 늦어지면 알린다."),
        ("키를", "키는 금고에 둔다.", "문은 닫아 둔다."),
        ("정책", "환불정책을 따른다.", "환불규정을 따른다."),
        ("API", "API를 호출한다.", "함수를 호출한다."),
        ("환불", unicodedata.normalize("NFD", "환불은 늦다."), "배송은 늦다."),
        ("返金の期限", "返金は七日以内に行う。", "配送は七日かかる。"),
        ("データベース", "ﾃﾞｰﾀﾍﾞｰｽを使う。", "キャッシュを使う。"),
        ("退款期限", "退款必须在七天内完成。", "配送需要七天。"),
        ("锁", "先加锁再写入。", "先读取再写入。"),
        ("cafe", "Le café est fermé.", "Le bar est fermé."),
        ("ВОЗВРАТ", "Срок на возврат.", "Срок на доставку."),
        ("server", "The HTTPServer class.", "The HTTPClient class."),
        ("url", "Keep URLs short.", "Keep names short."),
        ("ratelimit", "Set RATE_LIMIT.", "Set RATE_WINDOW."),
        ("rate_limit", "Set ratelimit.", "Set timeout."),
    ],
)
def test_a_query_finds_the_note_and_not_its_neighbour(notes, found, query, text, other):
    notes.write({"1.md": other, "2.md": text})
    assert found(query) == ["2.md"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_identifier_has_the_same_terms_in_any_casing(spelling):
    assert terms(spelling) == ["rate", "limit", "ratelimit"]


def test_filler_counts_only_in_a_query_that_has_nothing_else():
    assert query_terms("How do I deploy?") == ["deploy"]
    assert query_terms("배포 어떻게 하나요") == ["배포"]
    assert query_terms("怎么部署") == terms("部署")
    assert query_terms("なぜデプロイ") == terms("デプロイ")
    assert query_terms("who is who") == ["who", "is", "who"]


def test_a_term_has_a_greatest_length():
    assert terms("1" * LONGEST_TERM) == ["1" * LONGEST_TERM]
    assert terms("1" * (LONGEST_TERM + 1)) == []


@pytest.mark.parametrize(
    "query",
    [
        '"refund',
        "refund*",
        "NOT refund",
        "refund AND",
        "NEAR(refund",
        "body:refund",
        "--refund",
        "'); refund --",
        "^refund\0\udcff",
    ],
)
def test_a_query_is_plain_text(notes, found, query):
    notes.write({"a.md": "A refund.\n", "b.md": "Nothing.\n"})
    assert found(query) == ["a.md"]


@given(st.text())
def test_no_term_holds_syntax_or_white_space(text):
    for term in terms(text):
        assert term.split() == [term]
        assert all(letter.isalnum() for letter in term if letter.isascii())

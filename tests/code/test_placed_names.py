"""A name that a document places in a file."""

import pytest

from doc_check.code.code import LARGEST_HANDWRITTEN

BASE = "class Storage:\n    max_size = 1\n"


def messages(sandbox, text, files=None):
    sandbox.write({"CLAUDE.md": text + "\n", "src/base.py": BASE, **(files or {})})
    return [finding.message for finding in sandbox.findings("unknown-symbol")]


@pytest.mark.parametrize(
    "text",
    [
        "Subclass `BaseStore` from `src/base.py`.",
        "The `BaseStore` class is defined in `base.py`.",
        "`Storage` and `BaseStore` (`src/base.py:1`) hold rows.",
        "See `app.BaseStore()` in [`base.py`](src/base.py).",
        "`src/base.py` exports `Storage`, `BaseStore`.",
        "`src/base.py`의 `BaseStore`를 쓴다.",
        "See `src/base.py::BaseStore`.",
    ],
)
def test_the_file_lacks_the_name(sandbox, text):
    assert messages(sandbox, text) == ["`src/base.py` has no `BaseStore`"]
    assert sandbox.spots("unknown-symbol") == [f"CLAUDE.md:1:{text.index('BaseStore') + 1} warning"]


@pytest.mark.parametrize(
    "text",
    [
        "Subclass `Storage` from `src/base.py`.",
        "Set `maxSize` in `src/base.py`.",
        "Create `BaseStore` in `src/base.py`.",
        "`BaseStore` in `src/base.py` was removed.",
        "For example, `BaseStore` in `src/base.py`.",
        "Never use `BaseStore` in `src/base.py`.",
        "Choose `sqlite` in `src/base.py`.",
        "`BaseStore` replaces `src/base.py`.",
        "`BaseStore` in `src/other.py`.",
        "`retry_count` in `app.yaml` is optional.",
        "See `src/base.py:L12`.",
        "Cite `src/base.py:line` or `src/base.py:line_number`.",
    ],
)
def test_nothing_false_is_stated(sandbox, text):
    assert messages(sandbox, text, {"app.yaml": "a: 1\n"}) == []


def test_a_file_that_passes_on_all_names_may_have_it(sandbox):
    assert messages(sandbox, "`BaseStore` in `src/base.py`.", {"src/base.py": "from .stores import *\n"}) == []


@pytest.mark.parametrize(("size", "count"), [(LARGEST_HANDWRITTEN, 1), (LARGEST_HANDWRITTEN + 1, 0)])
def test_a_generated_file_is_not_judged(sandbox, size, count):
    assert len(messages(sandbox, "`BaseStore` in `src/base.py`.", {"src/base.py": "\n" * size})) == count


def test_the_message_names_the_file_that_defines_it(sandbox):
    files = {"src/store.py": "class BaseStore: ...\n", "src/user.py": "print(BaseStore)\n"}
    [message] = messages(sandbox, "`BaseStore` in `src/base.py`.", files)
    assert message.endswith("it is defined in `src/store.py`")


def test_a_dropped_name_is_reported_once(sandbox):
    [message] = messages(sandbox.commit({"src/base.py": "class BaseStore: ...\n"}), "`BaseStore` in `src/base.py`.")
    assert "was dropped" in message

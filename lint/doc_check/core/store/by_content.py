"""Facts that follow from a document's path and text alone. Callers must not change them."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from doc_check.core.text import Source

_Document = TypeVar("_Document", bound=Source)
_Options = ParamSpec("_Options")
_Fact = TypeVar("_Fact")
_Function = TypeVar("_Function", bound=Callable[..., Any])
_encode = json.JSONEncoder(separators=(",", ":")).encode


def by_content(
    work_out: Callable[Concatenate[_Document, _Options], _Fact],
) -> Callable[Concatenate[_Document, _Options], _Fact]:
    """Keep a function's result on the document, for each value of its other arguments. It may point into the parse."""
    name = f"{work_out.__module__}.{work_out.__qualname__}"

    @wraps(work_out)
    def remembered(document: _Document, /, *options: _Options.args, **named: _Options.kwargs) -> _Fact:
        key = name
        if options or named:
            key += repr((options, named))
        facts = vars(document)
        if key not in facts:
            facts[key] = work_out(document, *options, **named)
        fact: _Fact = facts[key]
        return fact

    return remembered


class _Decorator(Protocol):
    def __call__(self, work_out: _Function, /) -> _Function: ...


def stored(row_type: Callable[..., object] | None = None) -> _Decorator:
    """As `by_content`, and on disk too, so that a later run need not parse the document.

    The function returns plain JSON or, with `row_type`, a list of such named tuples, whose fields are plain.
    """

    def decorate(work_out: Any) -> Any:
        name = f"{work_out.__module__.removeprefix('doc_check.')}.{work_out.__qualname__}"

        @wraps(work_out)
        def through_json(document: Source, *options: object) -> Any:
            key = name + repr(options)
            # A fresh result is read back too, so that a first run and a later one cannot differ.
            fact = json.loads(document.rows.one(key, lambda: _encode(work_out(document, *options))))
            if row_type:
                return [row_type(*row) for row in fact]
            return fact

        return by_content(through_json)

    return decorate

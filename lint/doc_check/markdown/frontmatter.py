"""YAML frontmatter with positions. Aliases are never expanded."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from doc_check.core import limits
from doc_check.core.errors import UnreadableError
from doc_check.core.text import Source
from doc_check.markdown.blocks import TooComplexError

_FRONTMATTER = r"(?ms)---[ \t]*(\n.*?)^---[ \t]*$"
_TOP_LEVEL_PAIR = r"(?m)^([A-Za-z_-]+:[ \t]+)(\S.*)$"
_NEEDS_QUOTES = r"[{}\[\]*&#!|>%@`]|: "
_QUOTED = r"""(["']).*\1\s*(?:#.*)?"""
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_TOO_DEEP = f"its frontmatter nests more than {limits.NESTING} deep"
_NULL = ("", "~", "null", "Null", "NULL")
_LITERAL = r"(?i)true|false|[-+]?\d+(?:\.\d+)?"

Shape = Literal["string", "null", "literal", "collection"]  # a literal is a number or a boolean


class Value(NamedTuple):
    text: str
    start: int  # inside any quotes
    end: int


class Field(NamedTuple):
    keys: tuple[str, ...]  # ("relations", "parent") for a nested key
    start: int
    end: int
    values: list[Value]  # its scalar, or the scalars of its list
    shape: Shape = "string"


class Frontmatter(NamedTuple):
    text: str  # between the two rules
    start: int
    end_line: int  # the closing rule
    fields: list[Field]
    error: str  # why it is not YAML, if it is not

    def field(self, *keys: str) -> Field | None:
        """Of two fields with the same keys, the later one counts."""
        for field in reversed(self.fields):
            if field.keys == keys:
                return field
        return None


def parse_frontmatter(source: Source) -> Frontmatter | None:
    match = re.match(_FRONTMATTER, source.text)
    if not match:
        return None
    try:
        fields, error = read_fields(match[1], match.start(1))
    except TooComplexError as cause:
        raise UnreadableError(source.path, str(cause)) from None
    return Frontmatter(match[1], match.start(1), source.line_at(match.end(1)), fields, error)


def read_fields(text: str, start: int) -> tuple[list[Field], str]:
    """The fields of the YAML at offset `start`, read as leniently as Claude Code does, or else why it is not YAML."""
    text = re.sub(_CONTROL, " ", text)
    fields, error = _fields(text, text, start)
    if error:
        repaired, error_after_repair = _fields(_repair(text), text, start)
        if not error_after_repair:
            return repaired, ""
    return fields, error


def _repair(text: str) -> str:
    """Claude Code tries again with no tabs, and with quotes around top-level values. Mask those, keeping offsets."""

    def mask(pair: re.Match[str]) -> str:
        value = pair[2].rstrip()
        is_list = value.startswith("[") and value.endswith("]") and not _fields(value, value, 0)[1]
        if is_list or re.fullmatch(_QUOTED, value) or not re.search(_NEEDS_QUOTES, value):
            return pair[0]
        masked = f'"{"x" * (len(value) - 2)}"'
        if value in ("|", ">"):  # quotes around these would break the lines below, as `]` does
            masked = "]"
        elif len(value) == 1:  # no room for quotes
            masked = "x"
        return pair[1] + masked.ljust(len(pair[2]))

    return re.sub(_TOP_LEVEL_PAIR, mask, re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), text))


def _shape(event: Any) -> Shape:
    if not hasattr(event, "value"):
        return "collection"
    if not event.style and event.value in _NULL:
        return "null"
    if not event.style and re.fullmatch(_LITERAL, event.value):
        return "literal"
    return "string"


def _fields(text: str, written: str, offset: int) -> tuple[list[Field], str]:
    import yaml

    events = _events(text)
    fields: list[Field] = []

    def read(event: Any, owner: Field, depth: int) -> None:
        if depth > limits.NESTING:
            raise TooComplexError(_TOO_DEEP)
        if isinstance(event, yaml.ScalarEvent) and event.value:
            owner.values.append(_value(event, text, written, offset))
        while isinstance(event, yaml.CollectionStartEvent):
            item, field = next(events), owner
            if isinstance(item, yaml.CollectionEndEvent):
                return
            if isinstance(event, yaml.MappingStartEvent) and isinstance(item, yaml.ScalarEvent):
                key, item = _value(item, text, written, offset), next(events)
                field = Field((*owner.keys, key.text), key.start, key.end, [], _shape(item))
                fields.append(field)
            elif isinstance(event, yaml.MappingStartEvent):  # a key, though not a plain one
                read(item, owner, depth + 1)
                item = next(events)
            read(item, field, depth + 1)

    try:
        for event in events:
            read(event, Field((), 0, 0, []), 0)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", None) or "it has a character that YAML forbids"
        if "nesting depth" in problem:  # libyaml looks ahead, and meets its own bound before we meet ours
            raise TooComplexError(_TOO_DEEP) from None
        return [], problem
    return fields, ""


def _events(text: str) -> Iterator[Any]:
    """Not nodes, since composing those recurses in C with no bound on depth."""
    import yaml

    anchors = set()
    for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.AliasEvent) and event.anchor not in anchors:
            raise yaml.MarkedYAMLError(problem="a value starts with `*`")
        anchors.add(getattr(event, "anchor", None))
        yield event


def _value(scalar: Any, text: str, written: str, offset: int) -> Value:
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if text[start:end] != written[start:end] and "\n" not in text[start:end]:  # masked by `_repair`
        return Value(written[start:end], offset + start, offset + end)
    if scalar.style in ("'", '"'):
        start, end = start + 1, end - 1
    return Value(scalar.value, offset + start, offset + end)

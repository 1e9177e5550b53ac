"""YAML frontmatter with positions. Aliases are never expanded."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from doc_check.core import limits
from doc_check.core.text import Source
from doc_check.markdown.block_parser import TooComplexError

_BOUNDARY = re.compile(r"^---[ \t]*$", re.M)
_TOP_LEVEL_PAIR = re.compile(r"^([\w-]+:[ \t]+)(\S.*)$", re.M)


class Value(NamedTuple):
    text: str
    start: int  # inside any quotes
    end: int


class Field(NamedTuple):
    keys: tuple[str, ...]  # ("relations", "parent") for a nested key
    start: int
    end: int
    values: list[Value]  # its scalar, or the scalars of its list


class Frontmatter(NamedTuple):
    text: str  # between the two rules
    start: int
    end_line: int  # the closing rule
    fields: list[Field]
    error: str  # why it is not YAML, if it is not

    def field(self, *keys: str) -> Field | None:
        return next((field for field in self.fields if field.keys == keys), None)


def parse_frontmatter(source: Source) -> Frontmatter | None:
    if not source.text.startswith("---"):
        return None
    from frontmatter.default_handlers import YAMLHandler

    handler = YAMLHandler(fm_boundary=_BOUNDARY)
    try:
        text, body = handler.split(source.text) if handler.detect(source.text) else ("", source.text)
    except ValueError:  # never closed
        return None
    if not text:
        return None
    start = len(source.lines[0])
    fields, error = _fields(text, text, start)
    if error:
        repaired, error_after_repair = _fields(_repair(text), text, start)
        if not error_after_repair:
            fields, error = repaired, ""
    return Frontmatter(text, start, source.line_at(len(source.text) - len(body)), fields, error)


def _repair(text: str) -> str:
    """Claude Code forgives tabs, and top-level values that should have been quoted. Mask those, keeping offsets."""

    def mask(pair: re.Match[str]) -> str:
        continues = pair[2][0] in "[\"'"
        return pair[1] + "x" * len(pair[2]) if not continues and _fields(pair[0], pair[0], 0)[1] else pair[0]

    return _TOP_LEVEL_PAIR.sub(mask, re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), text))


def _fields(text: str, written: str, offset: int) -> tuple[list[Field], str]:
    import yaml

    fields: list[Field] = []

    def value_of(event: Any) -> Value:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style in ("'", '"'):
            start, end = start + 1, end - 1
        masked = not event.style and "\n" not in text[start:end]
        return Value(written[start:end].strip() if masked else event.value, offset + start, offset + end)

    def read(event: Any, events: Iterator[Any], owner: Field, depth: int) -> None:
        if depth > limits.NESTING:
            raise TooComplexError(f"its frontmatter nests more than {limits.NESTING} deep")
        if isinstance(event, yaml.ScalarEvent) and event.value:
            owner.values.append(value_of(event))
        elif isinstance(event, yaml.CollectionStartEvent):
            while not isinstance(item := next(events), yaml.CollectionEndEvent):
                if isinstance(event, yaml.MappingStartEvent) and isinstance(item, yaml.ScalarEvent):
                    key = value_of(item)
                    fields.append(Field((*owner.keys, key.text), key.start, key.end, []))
                    read(next(events), events, fields[-1], depth + 1)
                else:
                    read(item, events, owner, depth + 1)
                    if isinstance(event, yaml.MappingStartEvent):  # that was a key, though not a plain one
                        read(next(events), events, owner, depth + 1)

    try:
        # Events, because composing nodes recurses in C with no bound on depth.
        events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for event in events:
            read(event, events, Field((), 0, 0, []), 0)
    except yaml.YAMLError as error:
        return [], getattr(error, "problem", None) or "it has a character that YAML forbids"
    return fields, ""

"""Find the JSON in what an agent prints, which may be in a fence, amid other text or in Claude Code's envelope."""

import json
import re
from typing import NamedTuple

# A failed parse costs time in proportion to its offset, so endless broken JSON must not be tried to its end.
MOST_FALSE_STARTS = 1_000


class Answer(NamedTuple):
    items: list[object] | None  # of every list under the key; None when there is no such list
    is_damaged: bool  # whether another such list is begun, and does not parse


def read_answer(output: str, prompt: str, key: str) -> Answer:
    """An agent that echoes its prompt has not answered, whatever the quoted documents hold."""
    text = output.replace("\r\n", "\n").replace(prompt.strip(), "")
    items: list[object] | None = None
    position = 0
    broken = []  # the first key of each object that does not parse
    while start := re.compile(r'\{\s*"(\w*)').search(text, position):
        try:  # not strictly, since models leave line breaks in strings
            value, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            broken.append(start[1])
            if len(broken) > MOST_FALSE_STARTS:
                return Answer(None, is_damaged=True)
            continue
        # The envelope holds the answer under one of two keys, and may hold it under both.
        if isinstance(value.get("structured_output"), dict):
            value = value["structured_output"]
        if isinstance(value.get(key), list):
            items = (items or []) + value[key]
        elif isinstance(value.get("result"), str):
            text, position = value["result"] + text[position:], 0
    return Answer(items, key in broken)

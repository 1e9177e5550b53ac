"""Whether a section must be seen at launch. It leaves only on evidence that it can be looked up."""

import re
from collections.abc import Iterator
from functools import cache

from doc_check.core import words
from doc_check.markdown.blocks import Block
from doc_check.markdown.prose.orders import LANGUAGES, Force, has_open_task, strongest_order
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Segment, is_lead_in

# Each has a list in topics.toml. The first that matches a heading is its topic.
PROCEDURES = ("troubleshooting", "releasing", "how-to")
_REFERENCE = ("changes", "architecture", "reference")
_TOPICS = ("todos", "rules", "changes", *PROCEDURES, "commands", "architecture", "reference", "overview", "practice")
_LISTED_SHARE = 0.7  # of a section's text; with this much in fences, tables and lists of names, it is a listing
_SHORT_EXAMPLE = 400  # bytes; this little is part of the rules around it
_NAMED = re.compile(r"[*_]*(?:`|\[[^\]\n]{2})|\*\*[^*\n]+(?:\*\*\s*[:—–-]|:\*\*)")


@cache
def topic_of(title: str) -> str:
    """Empty if the heading does not say. "Architecture rules" are rules, and so is "Never push to main"."""
    if strongest_order(title, Force.DEMAND):
        return "rules"
    bare = re.sub(r"\([^()]*\)|（[^（）]*）", "", title)
    for topic in _TOPICS:
        if words.pattern(f"topics.{topic}").search(bare):
            return topic
    return ""


def orders_in(blocks: list[Block]) -> Iterator[tuple[Force, int]]:
    """The strongest order of each block, with its line."""
    for block in blocks:
        text = block.text
        if block.children:
            yield from orders_in(block.children)
            continue
        if block.kind == "code":
            for match in re.finditer(r"(?:#|//) (?:NEVER|DO NOT)\b", text):
                yield Force.BAN, block.line + text.count("\n", 0, match.start())
            if block.info in ("md", "markdown"):
                continue
            # A fence that lacks its end runs on to the end of the next one, and takes whole sections for code.
            text = text.partition("\n\n## ")[2]
        if order := strongest_order(text):
            yield order.force, block.line + block.text.count("\n", 0, max(block.text.find(order.words), 0))


def quoted(original: OriginalFile, line: int, room: int = 60) -> str:
    text = " ".join(original.document.line_text(line).split())
    if len(text) > room:
        return f"{text[:room]}…"
    return text


def reason_to_stay(original: OriginalFile, section: Segment) -> str | None:
    if reason := original.why_it_must_load(section.lines):
        return reason
    if section is original.outline.title or not section.level:
        return "it has no heading of its own"
    if section.is_bare and section.children:
        return None
    topics = topics_over(original, section)
    is_procedure = _is_procedure(topics)
    # The surer it is that the text can be looked up, the stronger an order must be to keep it.
    orders = sorted(orders_in(section.blocks), reverse=True)
    weakest = Force.ADVICE
    if is_procedure:  # its pointer leads there before the task starts
        weakest = Force.BAN
    elif len(orders) < 2 or orders[1][0] < Force.ADVICE:  # one "use" or "should" is only a caption
        weakest = Force.DEMAND
    if orders and orders[0][0] >= weakest:
        return f"line {orders[0][1]}: {quoted(original, orders[0][1])}"
    if is_procedure:
        return None
    if has_open_task(original.document.text_of(section.lines)):
        return "it has an open task"
    nearest = ""
    if topics:
        nearest = topics[-1]
    is_example = nearest == "rules" and original.size(section.lines) < _SHORT_EXAMPLE
    if is_example or topic_of(section.title) in ("rules", "todos", "overview"):
        return f"its heading is about {nearest}"
    if _is_listing(section.blocks) or (nearest in _REFERENCE and original.language in LANGUAGES):
        return None
    return "no sign that it can be looked up"


def topics_over(original: OriginalFile, section: Segment) -> list[str]:
    """Those of the headings that it stands under, outermost first, as far as they have one."""
    topics = []
    for each in original.outline.lineage(section):
        if topic := topic_of(each.title):
            topics.append(topic)
    return topics


def _is_procedure(topics: list[str]) -> bool:
    """The outermost heading decides: a checklist among standards is a standard, and one for a release is a step."""
    for topic in topics:
        if topic == "rules" or topic in PROCEDURES:
            return topic in PROCEDURES
    return False


def _is_listing(blocks: list[Block]) -> bool:
    """Whether it is mostly fences, tables, and names with their descriptions."""
    listed = total = 0
    for block in blocks:
        parts = [block]
        if block.kind == "list":
            parts = block.children
        for part in parts:
            total += part.end - part.start
            is_name = part.kind == "item" and part.children and _NAMED.match(part.children[0].text)
            if part.kind in ("code", "table") or is_lead_in(part) or (is_name and not any(orders_in([part]))):
                listed += part.end - part.start
    return listed >= total * _LISTED_SHARE

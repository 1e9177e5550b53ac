"""The old name of `doc_check.edit.tool_blocks`."""

from doc_check.edit.tool_blocks import tool_blocks

comment_pairs = tool_blocks

"""The files that are checked, and those that count as history, with no configuration."""

import re

AGENT_FILE = re.compile(
    r"""(?:^|/)(?:
        (?:CLAUDE|CLAUDE\.local|AGENTS|AGENTS\.override|GEMINI)\.md
      | (?:\.claude|memory-bank)/.*\.md
      | \.claude/rules/.*\.(?:mdc|markdown|mdx|txt)
      | \.cursorrules | \.cursor/rules/.*\.mdc?
      | \.github/copilot-instructions\.md | \.github/instructions/.*\.instructions\.md
      | ^(?i:claude\.md)
    )\Z""",
    re.X | re.S,
)
HISTORY_FILE = re.compile(
    r"""(?:^|/)(?:
        (?:archive|sessions?|changelogs?)/
      | (?:session-summary|change-?log(?:[._-][^/]*)?|[^/]*[._-]changelog|changes|history|release[_-]notes)\.md\Z
    )""",
    re.X | re.I,
)
# Instructions stay instructions even in a folder named `session`.
NEVER_HISTORY = re.compile(
    r"(?!(?:.*/)?archive/)(?:.*/)?(?:(?:CLAUDE|CLAUDE\.local|AGENTS|GEMINI)\.md\Z|\.claude/rules/)"
)
INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages)/")

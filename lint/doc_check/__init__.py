"""A linter for CLAUDE.md and the notes that coding agents keep. Only `doc_check.api` is public."""

__version__ = "0.1.0"

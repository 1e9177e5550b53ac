"""Markdown with exact positions, on mistune."""

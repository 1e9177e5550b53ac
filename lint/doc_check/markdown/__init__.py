"""Markdown with exact positions, on pyromark."""

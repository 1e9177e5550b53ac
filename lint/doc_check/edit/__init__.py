"""Move text between files, so that every link, import and citation still holds."""

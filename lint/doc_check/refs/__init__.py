"""References in documents: reading them, resolving them, and judging the ones that lead nowhere."""

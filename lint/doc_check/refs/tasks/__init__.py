"""Package scripts, make targets and just recipes, read without running anything."""

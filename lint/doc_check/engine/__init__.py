"""Run the rules over a project."""

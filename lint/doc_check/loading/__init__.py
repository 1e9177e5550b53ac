"""What coding agents load, and when. docs/loading.md states the facts behind this model."""

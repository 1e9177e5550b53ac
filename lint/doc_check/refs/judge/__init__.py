"""Decide whether a reference that leads nowhere is a fault."""

"""What documents say about the code, and whether git still bears it out."""

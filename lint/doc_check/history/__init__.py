"""What git remembers of files, and of the lines in them."""

"""The generated session summary, and the moving of text between files that it shares with the splitter."""

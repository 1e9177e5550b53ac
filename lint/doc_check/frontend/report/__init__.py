"""How a report is printed."""

FORMATS = ("text", "concise", "json", "sarif", "github")

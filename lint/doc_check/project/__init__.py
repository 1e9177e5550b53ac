"""The project as a whole: which files are checked, and the models that all commands share."""

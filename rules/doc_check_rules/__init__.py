"""The built-in rules: one module each, whose docstring is the rule's manual."""

import os  # pkgutil would list them too, but is slow to import
from importlib import import_module

RULES = []
for file in sorted(os.listdir(__path__[0])):
    if file.endswith(".py") and file[0].isalpha():
        RULES.append(import_module(f"{__name__}.{file.removesuffix('.py')}").RULE)

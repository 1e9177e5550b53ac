"""The built-in rules: one module each, whose docstring is the rule's manual."""

from importlib import import_module
from pkgutil import iter_modules

RULES = [import_module(f"{__name__}.{module.name}").RULE for module in iter_modules(__path__)]

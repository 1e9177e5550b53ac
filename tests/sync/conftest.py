import pytest

CLI = 'import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument("--mode")\n'
GUIDE = "# Setup\n\nRun `python configure.py --mode dev`.\n\n## Tests\n\nRun them often.\n"


@pytest.fixture
def renamed(sandbox):
    """A project in which `--mode` has just become `--profile`, and line 3 of docs/setup.md does not know."""
    sandbox.commit(
        {"configure.py": CLI, "docs/setup.md": GUIDE, "README.md": "# P\n\nHello.\n", ".gitignore": ".env\n"}
    )
    return sandbox.write({"configure.py": CLI.replace("--mode", "--profile")})

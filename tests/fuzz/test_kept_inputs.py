"""The fuzzer's seeds, and each input that once crashed a target. The targets hold the assertions."""

import pytest

from fuzz.seeds import SEEDS
from fuzz.targets import TARGETS

CRASHES = [
    ("markdown", b"***/*/*"),
    ("markdown", b"---\ns: {x: [d,*t:]}\n---"),
    ("references", b"---\n{[]}\n---"),
    ("project", b"---\nt: {x: [d,?*y]}\n---"),
    ("code", b"cd ~\x00"),
    ("code", b"git co"),
    ("code", b"\\;\\"),
]


@pytest.mark.parametrize(("target", "data"), [*CRASHES, *((name, seeds[0]) for name, seeds in SEEDS.items())], ids=len)
def test_target_survives(target, data):
    TARGETS[target](data)

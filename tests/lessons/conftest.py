import numpy as np
import pytest


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        options = metafunc.config.option
        seeds = options.seeds or ("0,1,2" if options.full else "0")
        metafunc.parametrize("seed", [int(seed) for seed in seeds.split(",")])


class _OtherRounding(np.random.Generator):
    """Moves every starting weight to a neighbouring float32, and draws the same numbers after."""

    def normal(self, loc=0.0, scale=1.0, size=None):
        values = super().normal(loc, scale, size)
        if size != (784, 10):
            return values
        side = np.random.Generator(np.random.PCG64(0)).choice(np.float32([-np.inf, np.inf]), size)
        return np.nextafter(np.float32(values), side).astype(float)


@pytest.fixture(autouse=True)
def last_bit(pytestconfig, monkeypatch):
    """With --last-bit, stand in for another processor's rounding."""
    if pytestconfig.getoption("last_bit"):
        monkeypatch.setattr(
            np.random, "default_rng", lambda seed: _OtherRounding(np.random.PCG64(seed))
        )

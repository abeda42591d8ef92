def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize(
            "seed", [int(s) for s in metafunc.config.getoption("seeds").split(",")]
        )

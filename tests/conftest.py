import gc
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

# Seeded and untimed. For a longer, random search: pytest --hypothesis-profile=search
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "search", settings.get_profile("seeded"), derandomize=False, max_examples=1000
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks thousands of tests, and every library


@pytest.fixture(scope="session")
def asah_path():
    return Path(__file__).parent / "data" / "asah.csv"


@pytest.fixture
def asah(asah_path):
    return pd.read_csv(asah_path)

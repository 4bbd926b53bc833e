from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def asah_path():
    return Path(__file__).parent / "data" / "asah.csv"


@pytest.fixture
def asah(asah_path):
    return pd.read_csv(asah_path)

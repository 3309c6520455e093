import tomllib
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def pytest_collection_modifyitems(items):
    faults = tomllib.loads((HERE / "known_faults.toml").read_text("utf-8"))
    reasons = {name: reason for reason, names in faults.items() for name in names}
    for item in items:
        if item.path.is_relative_to(HERE) and item.name in reasons:
            item.add_marker(pytest.mark.xfail(strict=True, reason=reasons[item.name]))

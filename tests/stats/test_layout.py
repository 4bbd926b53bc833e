"""What a statistician who audits the numerics can rely on."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

from rocwise_analyses import stats

ROOT = Path(stats.__file__).parent
MODULES = sorted(path for path in ROOT.rglob("*.py") if path.stem != "__init__")
every_module = pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)


def public(node):
    """Functions and methods. A plain property may rest on its name."""
    for each in node.body:
        if isinstance(each, ast.ClassDef) and not each.name.startswith("_"):
            yield from public(each)
        elif isinstance(each, ast.FunctionDef) and not each.name.startswith("_"):
            yield from [] if "property" in str([*map(ast.unparse, each.decorator_list)]) else [each]


@every_module
def test_every_public_function_says_what_it_computes(path):
    tree = ast.parse(path.read_text())
    assert [each.name for each in public(tree) if not ast.get_docstring(each)] == []


@every_module
def test_only_the_design_knows_which_row_is_in_which_cluster(path):
    assert path.stem == "sampling" or not re.search(r"\.cluster\b", path.read_text())


@every_module
def test_every_module_is_reached_lazily(path):
    found = stats
    for name in path.relative_to(ROOT).with_suffix("").parts:
        assert name in found.__all__
        found = getattr(found, name)
    assert not hasattr(stats, "no_such_module")


def test_sampling_weights_are_never_taken_for_frequencies():
    with pytest.raises(TypeError, match="whole numbers"):
        stats.Design(count=np.array([1.5, 2.0]))

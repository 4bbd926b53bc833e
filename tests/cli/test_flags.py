import json
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("toys")


def heard(ran):
    assert ran.code == 0, ran.err
    return json.loads(ran.out)["values"]["given"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--text 007 --number .5", {"text": "007", "number": 0.5}),
        ("--text=-x --number -2", {"text": "-x", "number": -2}),
        ("--number -1e-3", {"number": -0.001}),
        ("--texts a,b --texts '[1]'", {"texts": ["a,b", "[1]"]}),
        ("--numbers 1 --numbers 2", {"numbers": [1, 2]}),
        ("--numbers '[1, 2]'", {"numbers": [1, 2]}),
        ("--grid '[1, 2]'", {"grid": [[1, 2]]}),
        ("--switch", {"switch": True}),
        ("--switch false --kind two", {"switch": False, "kind": "two"}),
        ("""--regions '{"low": 1}'""", {"regions": [{"low": 1}]}),
        ("""--arguments '{"report": "r"}' --text a""", {"report": "r", "text": "a"}),
    ],
)
def test_flags_come_from_the_schema(rocwise, line, expected):
    assert heard(rocwise("run", "echo", "--json", *shlex.split(line))) == expected


@pytest.mark.parametrize(
    ("line", "mentions"),
    [
        ("--nubmer 1", "Did you mean `--number`"),
        ("--num 1", "no flag --num"),
        ("--number 1 --number 2", "once"),
        ("--number many", "valid number"),
        ("--number NaN", "finite"),
        ("--kind three", "'one' or 'two'"),
        ("--texts a b", "Repeat a flag"),
        ("--text", "expected one argument"),
        ("--region low=1", "--region takes JSON"),
        ("--arguments []", "JSON object"),
        ("""--arguments '{"text": "a"}' --text b""", "also in --arguments"),
    ],
)
def test_a_fault_is_named_on_stderr(rocwise, line, mentions):
    ran = rocwise("run", "echo", *shlex.split(line))
    assert (ran.code, ran.out) == (2, "")
    assert mentions in ran.err


def test_help_gives_choices_and_defaults(rocwise):
    text = " ".join(rocwise("run", "echo", "--help").out.split())
    assert "Takes 100% of its options." in text
    assert "--kind TEXT Default one. One of: one, two." in text


words = st.text(max_size=6) | st.sampled_from(["-", "--", "-x", "--json", "=", "null", "[1]", ""])
numbers = st.floats(allow_nan=False, allow_infinity=False)
regions = st.fixed_dictionaries({"low": numbers}, optional={"name": words})
fields = {
    "text": words,
    "texts": st.lists(words, max_size=3),
    "number": numbers,
    "numbers": st.lists(numbers, max_size=3),
    "grid": st.lists(st.lists(st.integers(), max_size=2), max_size=2),
    "switch": st.booleans(),
    "region": regions,
    "regions": st.lists(regions, max_size=2),
    "report": words,
}


def not_empty(value):
    """An empty string or list means that a field is not given."""
    if isinstance(value, dict):
        return {name: not_empty(each) for name, each in value.items() if each not in ("", [])}
    return [*map(not_empty, value)] if isinstance(value, list) else value


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(arguments=st.fixed_dictionaries({}, optional=fields))
def test_any_call_survives_the_trip_through_its_command(rocwise, arguments):
    first = rocwise("run", "echo", "--json", "--arguments", json.dumps(arguments))
    command = json.loads(first.out)["cards"][-1]["command"]
    assert command.isprintable()
    assert (
        heard(rocwise(*shlex.split(command)[1:], "--json")) == heard(first) == not_empty(arguments)
    )

import pytest

from tests.prepare.shaping import derived, refusal

CLINIC = """a;sex;seen;left;crp
1,5;F;31/01/2024;2024-03-01;<0,5
n/a; f ;15/12/2023;2024-12-15;4
4;M;;2024-01-01;12,5
0;NA;29/02/2024;;
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("3 / a", [2, None, 0.75, None]),
        ("sex = 'f'", [1, 1, 0, None]),
        ("CASE sex WHEN 'F' THEN 0.7 ELSE 0.9 END", [0.7, 0.7, 0.9, None]),
        ("CASE WHEN a > 2 THEN 'ill' ELSE 'well' END", ["well", None, "ill", "well"]),
        ("a > 2 OR sex = 'F'", [1, 1, 1, None]),
        ('days_between(seen, "left")', [30, 366, None, None]),
        ("year(seen) + quarter(seen) / 10", [2024.1, 2023.4, None, 2024.1]),
        ("seen >= '2024-02-01'", [0, 0, None, 1]),
        ("bands(a, 1.5, 4)", ["1.5 to <4", None, ">=4", "<1.5"]),
        ("crp > 5", [0, 0, 1, None]),
    ],
)
def test_values_are_read_as_everywhere_else(expression, expected):
    assert derived(CLINIC, expression, missing_values=["NA"]) == expected


def test_a_code_for_missing_is_refused_until_it_is_declared():
    table = "a,b\n" + "\n".join(f"{each},1" for each in [*range(20, 60), -999])
    assert "missing_values" in refusal(table, {"derive": "x", "as": "a + b"})
    assert derived(table, "a + b", missing_values=[-999])[-2:] == [60, None]


@pytest.mark.parametrize(
    ("expression", "told"),
    [
        ("crp * 2", "no exact number"),
        ("crp > 0.2", "no exact number"),
        ("sex = 'X'", 'No row of `sex` is "X"'),
        ("sex = F", "single quotes"),
        ("sexx + 1", "sex"),
        ("a ^ 2", "power(x, 2)"),
        ("log(a)", "ln, log2 or log10"),
        ("a = NULL", "IS NULL"),
        ("1 < a < 2", "BETWEEN"),
        ("a + * 2", "character"),
        ("a; DROP TABLE t", "cannot hold `;`"),
        ("(SELECT 1)", "no query"),
        ("__import__('os')", "no function"),
        ("(" * 16 + "a" + ")" * 16, "15 brackets"),
        ("a+" * 200 + "a", "150 operations"),
        ("a" * 10_001, "10,000 characters"),
    ],
)
def test_a_mistake_gets_its_step_and_its_mend(expression, told):
    steps = {"derive": "one", "as": "1"}, {"derive": "x", "as": expression}
    message = refusal(CLINIC, *steps, missing_values=["NA"])
    assert message.startswith("Step 2 of `prepare` (`derive`): ")
    assert told in message

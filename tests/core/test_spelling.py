import pytest

import rocwise

CALL = {
    "data": "example:breast_cancer",
    "column_mapping": {"actual": "diagnosis", "score": "mean_texture"},
}
LARGE = {"column": "mean_radius", "op": ">", "value": 12}
ONE_SIZE = {"column": "mean_radius", "op": "=", "value": 12.34}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"confidence": 90}, {"confidence": 0.9}),
        ({"confidence": "97.5%"}, {"confidence": 0.975}),
        ({"prevalence": "0.7 %"}, {"prevalence": 0.007}),
        (
            {"ci_method": "DeLong-logit", "direction": "LOWER"},
            {"ci_method": "delong_logit", "direction": "lower"},
        ),
        ({"specificities": 0.9}, {"specificities": [0.9]}),
        ({"missing_values": 17.33}, {"missing_values": [17.33]}),
        ({"direction": ["lower"]}, {"direction": "lower"}),
        ({"column_mapping": {"actual": ["diagnosis"], "score": "mean_texture", "group": ""}}, {}),
        ({"filter": LARGE}, {"filter": [LARGE]}),
        ({"filter": [ONE_SIZE | {"op": "<>"}]}, {"filter": [ONE_SIZE | {"op": "!="}]}),
        ({"csv": "", "score_levels": [], "positive_class": "", "horizons": []}, {}),
    ],
)
def test_what_can_mean_only_one_thing_is_taken_so(written, meant):
    one, other = (rocwise.run("roc_curve", **CALL | each) for each in (written, meant))
    assert one == other


def test_a_doubled_equals_sign_is_one():
    only = {"column": "diagnosis", "op": "==", "value": "malignant"}
    report = rocwise.run("evaluate_cutoff", **CALL, cutoff=20, filter=only)
    assert (report.data.n_positive, report.data.n_negative) == (212, 0)


@pytest.mark.parametrize(
    "written", [{"prevalence": 60}, {"confidence": 5}, {"direction": ["lower", "higher"]}]
)
def test_what_could_mean_two_things_is_refused(written):
    with pytest.raises(rocwise.InputError, match=f"`{next(iter(written))}`"):
        rocwise.run("roc_curve", **CALL | written)


def test_a_role_at_the_top_level_is_sent_to_the_mapping():
    with pytest.raises(
        rocwise.InputError, match="`weight` names a column, so put it in `column_mapping`"
    ):
        rocwise.run("roc_curve", **CALL, weight="mean_area")

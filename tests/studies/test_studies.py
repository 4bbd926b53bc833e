"""Eight studies from a raw table to a saved report, through an MCP client, with R's figures."""

import json
import re
from importlib.resources import files
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests" / "reference" / "studies.json").read_text())


def close(expected):
    return pytest.approx(expected, rel=1e-7)


def each(values, path):
    """The values whose paths fit, with * for any one step."""
    pattern = re.escape(path).replace(r"\*", r"[^.]+")
    return [value for key, value in values.items() if re.fullmatch(pattern, key)]


async def follow(assistant, guide):
    """Makes a guide's calls, and checks its quotations. Gives each answer, and then the report."""
    page, answers = (ROOT / "docs" / "guides" / f"{guide}.md").read_text("utf-8"), []
    steps = re.findall(r"```json\n(.*?)```\n+((?:> [^\n]*\n)*)", page, re.DOTALL)
    for block, quotation in steps:
        tool, arguments = json.loads(block).values()
        if arguments.pop("...", None):
            arguments = assistant.calls[0]["arguments"] | arguments
        if tool == "save_report":
            return [*answers, await assistant.save(**arguments)]
        answers.append(await assistant.ask(tool, **arguments))
        for words in " ".join(re.findall("> (.*)\n", quotation)).split(" … "):
            assert words in assistant.texts[-1]
    raise AssertionError("The guide saves no report.")


async def test_a_diagnostic_accuracy_paper(assistant):
    _, compared, chosen, corrected, report = await follow(assistant, "accuracy_paper")
    expected = R["paper"]
    assert sorted(each(compared, "curves.*.auc.estimate")) == close(sorted(expected["aucs"]))
    assert each(compared, "comparisons.*.p_value") == close(expected["p_values"])
    rates = [chosen[f"optima.0.{rate}.estimate"] for rate in ("sensitivity", "specificity")]
    assert rates == close(expected["rates"])
    assert corrected["sensitivity.corrected"] < rates[0]
    assert "{1} ({0} to {2})".format(*expected["ages"]) in report
    for words in ("Summary", "Sex: Female", "S100B (µg/L) >= 0.2", "Flow", "DeLong"):
        assert words in report


async def test_thirty_markers_and_a_panel_in_a_second_cohort(assistant):
    header, *rows = (files("rocwise.examples") / "breast_cancer.csv").read_text().splitlines()
    for name, own in {"first.csv": rows[:369], "second.csv": rows[369:]}.items():
        (assistant.folder / name).write_text("\n".join([header, *own]))
    first, second = ({"data": str(assistant.folder / f"{n}.csv")} for n in ("first", "second"))

    screen = await assistant.ask("screen_markers", **first, column_mapping={"actual": "diagnosis"})
    best = each(screen, "markers.*.name")[:5]
    assert (best, screen["n_significant"]) == (R["panel"]["best"], R["panel"]["useful"])
    panel = await assistant.ask(
        "combine_markers",
        **first,
        column_mapping={"actual": "diagnosis", "scores": best},
        resamples=200,
    )
    assert panel["formula"] in assistant.texts[-1]
    compared = await assistant.ask(
        "compare_rocs",
        **second,
        prepare=[{"derive": "panel", "as": panel["formula"]}],
        column_mapping={"actual": "diagnosis", "scores": ["panel", best[0]]},
    )
    assert each(compared, "curves.*.auc.estimate") == close(R["panel"]["aucs"])
    assert compared["comparisons.0.p_value"] == close(R["panel"]["p_value"])
    assert "Of 30 markers, 27 predict" in await assistant.save()


async def test_a_new_marker_beside_age_sex_and_an_established_score(assistant):
    mayo = "0.871*ln(bili) - 2.53*ln(albumin) + 0.039*age + 2.38*ln(protime) + 0.859*edema"
    found = await assistant.ask(
        "combine_markers",
        data="studies/pbc.csv",
        prepare=[{"derive": "mayo", "as": mayo}, {"derive": "doublings", "as": "log2(copper)"}],
        column_mapping={
            "actual": "status",
            "time": "time",
            "scores": ["doublings"],
            "baseline": ["age", "sex", "mayo"],
        },
        positive_class=[1, 2],
        horizon=1826,
        resamples=200,
    )
    expected = R["added_value"]
    ratios = dict(
        zip(*(each(found, f"terms.*.{p}") for p in ("name", "ratio.estimate")), strict=True)
    )
    assert ratios["doublings"] == close(expected["hazard_ratio"])
    assert found["added.statistic"] == close(expected["chi_squared"])
    assert found["auc.apparent"] == close(expected["auc"])
    report = await assistant.save(labels={"doublings": "Urine copper"})
    assert "the baseline with Urine copper should predict" in report


async def test_external_validation_in_six_hospitals(assistant):
    ranked, calibrated, decided, report = await follow(assistant, "external_validation")
    assert {
        "auc": ranked["auc.estimate"],
        "second_hospital": ranked["subgroups.1.auc.estimate"],
        "brier": calibrated["brier.estimate"],
        "observed_over_expected": calibrated["observed_over_expected.estimate"],
        "net_benefit": decided["curves.0.net_benefit.1.estimate"],
    } == close(R["validation"])
    assert "AUC by Hospital" in report


async def test_a_reader_study_with_a_margin(assistant):
    data = "studies/van_dyke.csv"
    described = await assistant.ask("describe_data", data=data)
    roles = {key.split(".")[1]: name for key, name in described.items() if "mapping" in key}
    found = await assistant.ask(
        "compare_rocs", data=data, column_mapping=roles, margin=0.05, reference=2
    )
    difference = each(found, "comparisons.0.difference.*")
    assert difference == pytest.approx(R["readers"]["difference"], abs=1e-9)
    assert found["comparisons.0.df"] == close(R["readers"]["df"])
    assert found["comparisons.0.non_inferior"] is False
    assert "means over 5 readers of 114 cases" in await assistant.save()


async def test_a_survey_with_a_derived_outcome_and_score(assistant):
    found = await assistant.ask(
        "roc_curve",
        data="studies/nhanes2.csv",
        prepare=[
            {"derive": "low_zinc", "as": "zinc < 70"},
            {"derive": "points", "as": "diabetes + highbp + (race = 2) + (region = 3)"},
        ],
        column_mapping={
            "actual": "low_zinc",
            "score": "points",
            "weight": "finalwgt",
            "stratum": "stratid",
            "cluster": "psuid",
        },
    )
    assert (found["youden.rule"], found["auc.estimate"]) == (
        "points >= 2",
        close(R["survey"]["auc"]),
    )
    for rate in ("sensitivity", "specificity"):
        estimate, *ends = each(found, f"youden.{rate}.*")
        assert estimate == close(R["survey"][rate][0])
        # Wilson's interval on the effective size, where R's is symmetric on the logit scale.
        assert ends == pytest.approx(R["survey"][rate][1:], abs=0.004)
    assert "weighted by finalwgt" in await assistant.save()


async def test_three_models_over_repeated_cross_validation(assistant):
    table = {
        "data": "studies/pima_predictions.csv",
        "prepare": [{"join": "studies/pima_labels.csv", "on": ["id"]}],
    }
    described = await assistant.ask("describe_data", **table)
    roles = {key.split(".")[1]: name for key, name in described.items() if "mapping" in key}
    found = await assistant.ask("compare_rocs", **table, column_mapping=roles, conventional=True)
    assert each(found, "curves.*.auc.estimate") == close(R["folds"]["aucs"])
    assert (found["comparisons.1.first"], found["comparisons.1.second"]) == ("logistic", "tree")
    assert each(found, "comparisons.1.difference.*") == close(R["folds"]["logistic_minus_tree"])
    assert "means over 20 folds in 2 runs" in await assistant.save()


async def test_a_review_budget_and_drift_from_a_folder_of_parts(assistant):
    _, chosen, by_month, at_cutoff, report = await follow(assistant, "budget_and_drift")
    assert chosen["optima.0.tp"] == R["drift"]["caught"]
    assert chosen["assured.recommended"] == at_cutoff["point.cutoff"]
    assert each(by_month, "subgroups.*.auc.estimate") == close(R["drift"]["aucs"])
    assert each(at_cutoff, "subgroups.*.flagged_share.estimate") == close(R["drift"]["flagged"])
    assert "population stability index" in report
    assert any(assistant.folder.glob("review*.csv"))

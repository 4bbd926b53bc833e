"""Prompts for the usual jobs, which a client offers as commands."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mcp import MCPError, types

from rocwise.plugin import wording

ARGUMENTS = {
    "data": "The table: a file in a data folder, or example:breast_cancer.",
    "outcome": "The column that holds the true outcome.",
    "score": "The column that holds the marker or the model's output.",
    "scores": "The columns to compare, separated by commas.",
    "goal": "What the cutoff must achieve, such as 90% sensitivity, or what a miss costs.",
}
FIRST_STEP = (
    "Call describe_data on the table. If it is not plain which columns I mean, which label is the "
    "positive class, or whether high or low scores point to it, ask me. Map any design that it "
    "proposes, such as follow-up or weights, in every call."
)
LAST_STEP = (
    "Answer in plain words. Quote only figures that the tools gave, with their intervals, and "
    "pass on every warning. Offer to save a report."
)


@dataclass(frozen=True)
class Prompt:
    name: str
    title: str
    request: str
    # Only `data` is required: the assistant can find the columns.
    arguments: tuple[str, ...]
    steps: tuple[str, ...]

    def listed(self) -> types.Prompt:
        arguments = [
            types.PromptArgument(name=name, description=ARGUMENTS[name], required=name == "data")
            for name in self.arguments
        ]
        return types.Prompt(
            name=self.name, title=self.title, description=self.request, arguments=arguments
        )

    def text(self, given: Mapping[str, str]) -> str:
        if not given.get("data") or not given.keys() <= set(self.arguments):
            message = f"{self.name} needs data, and takes only {wording.listing(self.arguments)}."
            raise MCPError(types.INVALID_PARAMS, message)
        facts = [f"- {name}: {given[name]}" for name in self.arguments if given.get(name)]
        steps = [f"{n}. {step}" for n, step in enumerate([FIRST_STEP, *self.steps, LAST_STEP], 1)]
        return "\n".join([self.request, "", *facts, "", *steps])


PROMPTS = (
    Prompt(
        name="evaluate_marker",
        title="Evaluate a marker",
        request="Tell me how well a marker or a model separates the two outcomes.",
        arguments=("data", "outcome", "score"),
        steps=(
            "Call roc_curve.",
            "If the outcome is rarer in practice than in this table, ask me for its prevalence "
            "and pass it as `prevalence` before you quote a predictive value.",
            "Say that the figures at the best cutoff are apparent: it was chosen on these rows.",
        ),
    ),
    Prompt(
        name="choose_cutoff",
        title="Choose and validate a cutoff",
        request="Choose a cutoff for a score, and tell me how it will hold up on new cases.",
        arguments=("data", "outcome", "score", "goal"),
        steps=(
            "Settle the criterion before you look at results. If I gave no goal, ask whether a "
            "miss or a false alarm is worse, and by how much, or which rate must be met.",
            "Call optimal_cutoff with that criterion.",
            "Call optimism_correct with the same arguments.",
            "Give the recommended rule, its corrected and held-out figures beside the apparent "
            "ones, and how far the cutoff moves between resamples.",
        ),
    ),
    Prompt(
        name="compare_models",
        title="Compare models",
        request="Tell me whether one of these markers or models ranks the cases better.",
        arguments=("data", "outcome", "scores"),
        steps=(
            "Ask whether the whole curve matters or only a region, such as high specificity. "
            "A region must be chosen before the results are seen.",
            "Ask how the scores were made. For cross-validation map `fold` and `repeat`. If one "
            "model only adds markers to another and both were fitted on these rows, call "
            "combine_markers on the markers, with the rest as `baseline`.",
            "Otherwise call compare_rocs once, with all the scores, so that its p-values are "
            "adjusted.",
            "Give each difference with its interval. A large p-value does not show that two "
            "scores are equivalent, and models trained on these rows look better than they are.",
        ),
    ),
    Prompt(
        name="diagnostic_accuracy",
        title="A diagnostic accuracy study",
        request="Analyse a study of one or more tests against a reference standard.",
        arguments=("data", "outcome", "scores", "goal"),
        steps=(
            "Call describe_data with `by` set to the outcome, for Table 1.",
            "Call roc_curve for each test, and compare_rocs once if there are several.",
            "Ask whether the cutoffs were fixed beforehand. If so, call evaluate_cutoff, and name "
            "unclear results in `indeterminate`. If not, call optimal_cutoff and optimism_correct.",
            "If cases were enrolled by their outcome, ask me for the real `prevalence`.",
            "Say how many rows were left out, and why.",
        ),
    ),
    Prompt(
        name="validate_model",
        title="Validate a risk model",
        request="Tell me whether a model's risks hold in this cohort, and are worth acting on.",
        arguments=("data", "outcome", "score"),
        steps=(
            "If the risks are not in the table, ask me for the equation and derive them with "
            "`prepare`.",
            "If the outcome came over time, ask me for the `horizon` that the risks refer to, and "
            "whether any event competes with it. If there are centres, map them as `group`.",
            "Call roc_curve, calibration and decision_curve, with the same mapping.",
            "Report discrimination, calibration and net benefit apart: each can fail alone.",
        ),
    ),
)


async def list_prompts(_context: Any, _params: Any) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[prompt.listed() for prompt in PROMPTS])


async def get_prompt(_context: Any, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    prompt = next((prompt for prompt in PROMPTS if prompt.name == params.name), None)
    if prompt is None:
        names = wording.listing(prompt.name for prompt in PROMPTS)
        raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. The prompts are {names}.")
    text = types.TextContent(text=prompt.text(params.arguments or {}))
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text)])

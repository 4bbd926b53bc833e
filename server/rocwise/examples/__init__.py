"""Real data that ships with the package, named in a call as `example:NAME`."""

from pathlib import Path

from rocwise.plugin import InputError, wording

PREFIX = "example:"

DESCRIPTIONS = {
    "example:breast_cancer": (
        "569 breast masses: diagnosis (malignant or benign) and 30 measures of cell nuclei, "
        "such as mean_radius. Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, "
        "Street and Street, UCI Machine Learning Repository, CC BY 4.0."
    ),
}


def path_of(data: str) -> Path:
    if data not in DESCRIPTIONS:
        raise InputError(
            f"There is no example {wording.quoted(data)}. "
            f"`data` can be {wording.listing(DESCRIPTIONS, 'or')}."
        )
    return Path(__file__).with_name(f"{data.removeprefix(PREFIX)}.csv")

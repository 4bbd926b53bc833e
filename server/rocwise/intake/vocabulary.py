"""The labels from which the positive class is plain to anyone."""

import re
from collections.abc import Collection
from itertools import permutations

# Signs that say which is which only beside their own partner.
_PAIRS = frozenset({("1", "0"), ("1", "-1"), ("y", "n"), ("t", "f"), ("+", "-"), ("+ve", "-ve")})
_POSITIVE = frozenset(
    """
    yes true positive pos present detected reactive case cases patient patients event abnormal
    disease diseased ill sick affected infected cancer tumor tumour malignant dead died death
    deceased expired nonsurvivor relapse relapsed recurrence readmitted fraud fraudulent spam
    anomaly anomalous attack malicious defect defective faulty churn churned default defaulted
    converted clicked ja oui si sí sim wahr vrai verdadero positiv positif positivo
    """.split()  # noqa: SIM905
)
_NEGATIVE = frozenset(
    """
    no false negative neg absent undetected control controls normal healthy unaffected uninfected
    benign censored alive living survived survivor legitimate legit genuine ham retained stayed
    paid repaid nein non não nao falsch faux falso negativ négatif negativo
    """.split()  # noqa: SIM905
)
_DENIAL = re.compile(r"(?:not|non|no)[-_ ]?(.+)")


def positive_of(keys: Collection[str]) -> str | None:
    """The positive one of exactly two labels, if their names tell."""
    pairs = permutations(keys) if len(keys) == 2 else ()
    return next((key for key, other in pairs if _is_positive_beside(key, other)), None)


def usual_partner(key: str) -> str | None:
    """The label that a lone one is the opposite of, if its name tells."""
    for pair in (("1", "0"), ("yes", "no"), ("true", "false"), *sorted(_PAIRS)):
        if key in pair:
            return pair[1 - pair.index(key)]
    return "negative" if key in _POSITIVE else "positive" if key in _NEGATIVE else None


def _is_positive_beside(key: str, other: str) -> bool:
    if (key, other) in _PAIRS:
        return True
    if key.replace("-", "") in _POSITIVE:
        denial = _DENIAL.fullmatch(other)
        return other in _NEGATIVE or bool(denial and denial[1] == key)
    # "Sepsis" and "no sepsis".
    return key not in _NEGATIVE and other in {f"no {key}", f"no_{key}", f"no-{key}"}

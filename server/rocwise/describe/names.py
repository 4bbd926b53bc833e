"""What a column's name suggests."""

import re
from dataclasses import dataclass

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


@dataclass(frozen=True)
class Hint:
    """Words that tell wherever they stand in a name, and words that tell only on their own."""

    anywhere: str
    alone: str = ""

    def fits(self, name: str) -> bool:
        words = [word.casefold() for word in _WORDS.findall(name)]
        return "".join(words) in self.alone.split() or not set(words).isdisjoint(
            self.anywhere.split()
        )


IDENTIFIER = Hint(
    "id ids uuid guid mrn ssn nhs name names surname initials email phone telephone mobile address "
    "postcode zip zipcode dob birthdate birthday iban passport barcode accession",
    "patient subject participant person customer user account record sample index row key no nr "
    "patientid subjectid subjid usubjid userid pid ptid patientno patientnumber recordnumber "
    "accountnumber hospitalnumber cardnumber firstname lastname fullname username dateofbirth "
    "unnamed0",
)
FREE_TEXT = Hint("note notes comment comments remark remarks description narrative")
OUTCOME = Hint(
    "outcome diagnosis label target truth true actual class status event disease death died dead "
    "mortality churn churned fraud default converted malignant cancer gold response",
    "y dx result case reference",
)
SCORE = Hint("score prob proba probability pred predicted prediction risk logit marker", "p yhat")
BACKGROUND = Hint("age sex gender site centre center year month day fold batch split visit")
COUNT = Hint("", "n count counts freq frequency")

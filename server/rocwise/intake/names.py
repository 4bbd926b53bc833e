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


_NAMING = Hint("id ids name names")
# The name or the id of one of these is a category.
_CATEGORY = Hint(
    "site center centre hospital clinic ward department lab laboratory school store branch region "
    "country state city study trial cohort dataset arm group subgroup class label category type "
    "outcome diagnosis disease target treatment drug test assay marker gene species model method "
    "probe protein metabolite feature variable analyte "
    "modality scanner device batch fold split product segment channel campaign"
)
_IDENTIFIER = Hint(
    "uuid guid mrn ssn nhs surname initials email phone telephone mobile address "
    "postcode zip zipcode dob birthdate birthday iban passport barcode accession",
    "patient subject participant person customer user account record sample index row key no nr "
    "patientid subjectid subjid usubjid userid pid ptid patientno patientnumber recordnumber "
    "accountnumber hospitalnumber cardnumber firstname lastname fullname username dateofbirth "
    "unnamed0",
)
_FREE_TEXT = Hint("note notes comment comments remark remarks description narrative")
OUTCOME = Hint(
    "outcome diagnosis label target truth true actual class status event disease death died dead "
    "mortality churn churned fraud default converted malignant cancer gold response",
    "y dx result case reference",
)
SCORE = Hint("score prob proba probability pred predicted prediction risk logit marker", "p yhat")
BACKGROUND = Hint("age sex gender site centre center year month day fold batch split visit")
COUNT = Hint("", "n count counts freq frequency")
_PERSON = Hint("patient subject participant person customer user first last full")


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.fits(name) or (_NAMING.fits(name) and not _is_category(name))


def is_free_text(name: str) -> bool:
    return _FREE_TEXT.fits(name)


def _is_category(name: str) -> bool:
    return _CATEGORY.fits(name) and not _PERSON.fits(name)

"""What a column's name suggests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

_NEAR_AN_END = 150
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


@dataclass(frozen=True)
class Hint:
    """Words that tell wherever they stand in a name, and words that tell only on their own."""

    anywhere: str
    alone: str = ""

    def fits(self, name: str) -> bool:
        words = _words(name)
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
SCORE = Hint(
    "score prob proba probability pred predicted prediction risk logit marker rating", "p yhat"
)
BACKGROUND = Hint("age sex gender site centre center year month day fold batch split visit")
# What says when, where or which, and measures nothing.
BOOKKEEPING = Hint(
    "time times date day days week weeks month months year years yr yrs hour hours duration "
    "period start stop entry exit end follow followup fu futime wave visit session trial run "
    "site center centre hospital clinic inst institution region district county state school "
    "stratum strata cluster block batch plot pair set family household group arm "
    "case id no nr num number obs seq index code rep repeat replicate fold "
    "weight weights wt wgt lat latitude lon long longitude",
    "t x n f",
)
COUNT = Hint("", "n count counts freq frequency")
_PERSON = Hint("patient subject participant person customer user first last full")
# In CDISC's tables and many others, 1 in such a column means censored.
CENSORING = Hint("cnsr censor censored censoring cens")
_EVENT = Hint(
    "event status death died dead deceased mortality relapse recurrence progression failure "
    "cnsr censor censored cens os pfs dfs rfs",
    "fustat rfstat delta",
)
_UNITS = "hour", "day", "week", "month", "year"
_SPAN = Hint("time duration hours days weeks months years")
_FOLLOWED = Hint("follow followup fu survival surv os pfs dfs rfs efs dss event censoring")
_FOLLOW_UP = Hint(
    "futime followup survtime stime rfstime ostime tte lenfol",
    "followup timetodeath daystodeath timetorelapse timetorecurrence",
)
_BARE_SPAN = Hint("", "t time duration days weeks months years ndays timedays timemonths timeyears")

# The roles that a column's name gives away.
_ROLES = {
    "repeat": Hint("", "repeat rep repetition replicate cvrepeat repeatid"),
    "fold": Hint("fold kfold cvfold"),
    "reader": Hint("reader rater radiologist observer"),
    "stratum": Hint("stratum strata strat stratid sdmvstra", "ststr strataid vstrat pstrat"),
    "count": COUNT,
}
_SAMPLING_UNIT = Hint("psu psuid sdmvpsu", "vpsu ppsu")
_SUBJECT = Hint(
    "id uuid guid mrn",
    "patient subject participant person customer user case patientid subjectid subjid usubjid "
    "userid pid ptid patientno patientnumber caseno",
)
_WEIGHT = Hint("weight weights wt wgt")
_SAMPLED = Hint("sample sampling survey design case class svy")
_SURVEY_WEIGHT = Hint(
    "pweight ipw wtmec wtint wtfa llcpwt finalwt finalwgt sampwt sampwgt sampweight surveyweight "
    "svywt pwgt pwgtp perwt perweight"
)
# What the readers read, or what was cross-validated.
_COMPARED = Hint(
    "model modality treatment method classifier algorithm learner estimator technique",
    "test condition arm",
)


def role_of(name: str, beside: Sequence[str] = ()) -> str | None:
    """A bare "weight" is a body's, unless it stands beside a survey's strata or sampling units."""
    if _SURVEY_WEIGHT.fits(name) or (_WEIGHT.fits(name) and _SAMPLED.fits(name)):
        return "weight"
    if len(_words(name)) == 1 and _WEIGHT.fits(name):
        is_survey = any(
            _SAMPLING_UNIT.fits(each) or _ROLES["stratum"].fits(each) for each in beside
        )
        return "weight" if is_survey else None
    if role := next((role for role, hint in _ROLES.items() if hint.fits(name)), None):
        return None if SCORE.fits(name) else role
    if _COMPARED.fits(name) and not SCORE.fits(name):
        return "group"
    is_subject = _SUBJECT.fits(name) and not _is_category(name)
    return "cluster" if is_subject or _SAMPLING_UNIT.fits(name) else None


def may_be_weight(name: str) -> bool:
    """Of a column that is known to say how much a row counts."""
    return _WEIGHT.fits(name) or _SURVEY_WEIGHT.fits(name)


def at_the_ends(columns: int) -> list[int]:
    """The positions at which a table keeps what is no measurement, however wide it is."""
    return sorted({*range(min(columns, _NEAR_AN_END)), *range(columns)[-_NEAR_AN_END:]})


def is_follow_up(name: str, outcome: str) -> bool:
    """A bare "time" or "months" is too common, and counts only beside an outcome like "died"."""
    if _FOLLOW_UP.fits(name) or (_SPAN.fits(name) and _FOLLOWED.fits(name)):
        return True
    shares_a_stem = _SPAN.fits(name) and not set(_words(name)).isdisjoint(_words(outcome))
    return _EVENT.fits(outcome) and (_BARE_SPAN.fits(name) or shares_a_stem)


def unit_of_time(name: str) -> str:
    """As in "day", if the name gives just one."""
    units = [unit for unit in _UNITS if f"{unit}s" in _words(name)]
    return units[0] if len(units) == 1 else ""


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.fits(name) or (_NAMING.fits(name) and not _is_category(name))


def is_free_text(name: str) -> bool:
    return _FREE_TEXT.fits(name)


def _is_category(name: str) -> bool:
    return _CATEGORY.fits(name) and not _PERSON.fits(name)


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORDS.findall(name))

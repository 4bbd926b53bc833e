"""An analysis: the one value that a plugin registers under `rocwise.analyses`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Generic, Literal, TypeVar

from rocwise.plugin.cards import Card
from rocwise.plugin.cohort import Cohort, Context, Probe
from rocwise.plugin.options import Options
from rocwise.plugin.results import Result
from rocwise.plugin.roles import Roles

OptionsT = TypeVar("OptionsT", bound=Options)
ResultT = TypeVar("ResultT", bound=Result)


@dataclass(frozen=True)
class Binning:
    """An analysis's word that its figures bear a score which a database has sorted into bins.

    Each score then stands at the edge of its bin from which a rule flags the whole bin, and the
    host states how far that can move an AUC. With neither `probes` nor `only_edges`, it bins only
    a lone score with no `cluster`.
    """

    # What binning means for figures other than an AUC, as a sentence.
    remark: str = ""
    # Values that no bin may straddle, such as a cutoff that the caller gave.
    edges: Sequence[float] = ()
    # If true, each row's score is the mean of those that it stands for.
    holds_means: bool = False
    # If true, no bin is finer than the edges demand, so that those of several scores can be joint.
    only_edges: bool = False
    # For several scores or `cluster`. Each score is then binned on its own, so the rows of the
    # Cohort are right for each score but do not pair them. `cohort.products` makes up for that.
    probes: Callable[[Cohort], Sequence[Probe]] | None = None


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[OptionsT, ResultT]):
    name: str
    title: str
    # Tells an assistant what the tool answers, and when to choose it over its neighbours.
    description: str
    # None for an analysis that takes no data.
    roles: type[Roles] | None
    outcome: Literal["binary", "classes"] = "binary"
    options: type[OptionsT]
    result: type[ResultT]
    compute: Callable[[Cohort, OptionsT], ResultT]
    # Whole sentences, the answer first. It sees no data, so it cites only what was computed.
    narrate: Callable[[ResultT, Context], list[str]]
    # The main card first and a MethodCard last. The host adds `tldr` and `preprocessing`.
    cards: Callable[[ResultT, Context], list[Card]]
    # A package of heavy modules, which a server imports in the background once it is listening.
    numerics: ModuleType | None = None
    # Gives None for options under which binned scores leave no bound on the error.
    binning: Callable[[OptionsT], Binning | None] | None = None
    # True if it has an answer for a score with one value, or a binary outcome with one class.
    takes_constant_score: bool = False
    takes_one_class: bool = False

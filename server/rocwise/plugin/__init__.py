"""All that an analysis needs from the host. Importing it loads no numerics."""

from rocwise.plugin import wording
from rocwise.plugin.analysis import Analysis, Binning
from rocwise.plugin.cards import (
    Card,
    ChartCard,
    CutoffCard,
    CutoffSteps,
    MethodCard,
    Metric,
    MetricsCard,
    TableCard,
    TextCard,
)
from rocwise.plugin.cohort import (
    Cohort,
    Context,
    DataSummary,
    Direction,
    FollowUp,
    Horizon,
    Markers,
    Probe,
    Scale,
    Variable,
)
from rocwise.plugin.errors import InputError
from rocwise.plugin.labels import Label, Labels, find_label, original
from rocwise.plugin.options import IntervalOptions, Options, ResamplingOptions
from rocwise.plugin.progress import checkpoint
from rocwise.plugin.results import Advice, Capped, Detail, Estimate, Model, Notice, Result, finite
from rocwise.plugin.roles import (
    Clustered,
    FollowedUp,
    Grouped,
    ManyMarkers,
    OneScore,
    Role,
    Roles,
    SeveralScores,
    Weighted,
)
from rocwise.plugin.tables import tabulated

__all__ = [
    "Advice",
    "Analysis",
    "Binning",
    "Capped",
    "Card",
    "ChartCard",
    "Clustered",
    "Cohort",
    "Context",
    "CutoffCard",
    "CutoffSteps",
    "DataSummary",
    "Detail",
    "Direction",
    "Estimate",
    "FollowUp",
    "FollowedUp",
    "Grouped",
    "Horizon",
    "InputError",
    "IntervalOptions",
    "Label",
    "Labels",
    "ManyMarkers",
    "Markers",
    "MethodCard",
    "Metric",
    "MetricsCard",
    "Model",
    "Notice",
    "OneScore",
    "Options",
    "Probe",
    "ResamplingOptions",
    "Result",
    "Role",
    "Roles",
    "Scale",
    "SeveralScores",
    "TableCard",
    "TextCard",
    "Variable",
    "Weighted",
    "checkpoint",
    "find_label",
    "finite",
    "original",
    "tabulated",
    "wording",
]

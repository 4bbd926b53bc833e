"""screen_markers: which of many markers are any good?"""

from rocwise.plugin import Analysis, Clustered, FollowedUp, ManyMarkers, Weighted
from rocwise_analyses.screen_markers.options import Options
from rocwise_analyses.screen_markers.result import ScreenMarkers
from rocwise_analyses.shared.steps import steps_in


class Columns(Weighted, FollowedUp, Clustered, ManyMarkers):
    pass


analysis = Analysis(
    name="screen_markers",
    title="Screen markers",
    description="Which of 2 to 60,000 markers (genes, proteins, features) are any good? Ranks "
    "them by AUC, each on its own rows and in the direction found, with false discovery rates. "
    "Says how many beat chance, which cannot be told from the best, and what the best will do on "
    "new cases. To test scores named beforehand use compare_rocs; to combine them, "
    "combine_markers.",
    roles=Columns,
    options=Options,
    result=ScreenMarkers,
    **steps_in(__name__),
)

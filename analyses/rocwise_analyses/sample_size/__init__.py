"""sample_size: how many cases does a study need?"""

from rocwise.plugin import Analysis
from rocwise_analyses import stats
from rocwise_analyses.sample_size.cards import cards
from rocwise_analyses.sample_size.compute import compute
from rocwise_analyses.sample_size.narrate import narrate
from rocwise_analyses.sample_size.options import Options
from rocwise_analyses.sample_size.result import SampleSize

analysis = Analysis(
    name="sample_size",
    title="Sample size and power",
    description="How many cases does a planned study need? Takes expected figures, not data. Give "
    "`auc` to show that it beats chance; add `other_auc` to compare two scores (and `margin` for "
    "non-inferiority); or give `width` with `auc`, `sensitivity` or `specificity` for an interval "
    "that narrow. With `n_positive` it gives that size's power and interval instead. To judge a "
    "finished study, use the intervals of roc_curve or compare_rocs, not its power.",
    roles=None,
    options=Options,
    result=SampleSize,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
)

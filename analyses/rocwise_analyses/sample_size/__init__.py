"""sample_size: how many cases does a study need?"""

from rocwise.plugin import Analysis
from rocwise_analyses.sample_size.options import Options
from rocwise_analyses.sample_size.result import SampleSize
from rocwise_analyses.shared.steps import steps_in

analysis = Analysis(
    name="sample_size",
    title="Sample size and power",
    description="How many cases does a planned study need? Takes expected figures, not data. Give "
    "`auc` to show that it beats chance or `null_auc`; add `other_auc` to compare two scores (and "
    "`margin` for non-inferiority); `sensitivity` or `specificity` with a goal to beat; or one "
    "figure with `width`, for an interval that narrow. With `n_positive` it gives that size's "
    "power and interval instead, or without `auc` the AUC that it can detect. To judge a finished "
    "study, use the intervals of roc_curve or compare_rocs, not its power.",
    roles=None,
    options=Options,
    result=SampleSize,
    **steps_in(__name__),
)

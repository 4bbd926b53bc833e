"""The mean AUC of several readers or folds."""

from __future__ import annotations

from rocwise.plugin import Cohort, Estimate, finite
from rocwise_analyses import stats
from rocwise_analyses.roc_curve.options import Options
from rocwise_analyses.roc_curve.result import RocCurve, SubgroupArea
from rocwise_analyses.shared import grades, notices
from rocwise_analyses.shared.replicate_layout import Layout
from rocwise_analyses.shared.subgroups import JointTest
from rocwise_analyses.shared.trace import Trace

OF_ONE_CURVE = "ci_method", "prevalence", "smooth", "specificities", "sensitivities", "horizons"


def compute(cohort: Cohort, sample: stats.Sample, options: Options) -> RocCurve:
    """With `group`, the whole is the mean of the groups, as of a reader study's modalities."""
    options.refuse_ignored(*OF_ONE_CURVE, needs="neither `reader` nor `fold`")
    has_groups = cohort.group is not None
    layout = Layout.of(cohort, sample, has_groups)
    measured = layout.measured(stats.roc.areas.AUC, options.conventional)
    level = (options.confidence, options.conventional)
    whole = measured.mean(None, *level)
    rows = [
        SubgroupArea(
            name=name,
            n_positive=layout.cases(at)[0],
            n_negative=layout.cases(at)[1],
            auc=Estimate.of(*measured.mean(at, *level).interval),
        )
        for at, name in enumerate(layout.curves)
        if has_groups
    ]
    auc, pooled = whole.interval.estimate, Trace.of(sample, cohort.context.score)
    return RocCurve(
        auc=Estimate.of(*whole.interval),
        auc_se=finite(whole.standard_error),
        p_value=finite(whole.p_value),
        band=grades.band(auc),
        ci_method=options.used_method,
        confidence=options.confidence,
        prevalence=None,
        gini=Estimate.of(*stats.roc.areas.gini(whole.interval)),
        ks=None,
        youden=None,
        closest_topleft=None,
        binormal=None,
        replicates=layout.summary(measured.values),
        subgroups=rows,
        n_subgroups=len(rows),
        heterogeneity=JointTest.of(measured.all_equal()) if rows[1:] else None,
        other_intervals={},
        mann_whitney_p=None,
        options=options,
        trace=pooled,
        marked=[],
        drawn_band=None,
        warnings=notices.of_score(pooled, auc, cohort.context),
    )

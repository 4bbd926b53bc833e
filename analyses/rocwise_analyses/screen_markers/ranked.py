"""The figures of every marker, kept as arrays until one is to be shown or saved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.plugin import Estimate, Markers, checkpoint, tabulated
from rocwise_analyses import stats
from rocwise_analyses.screen_markers.options import Options
from rocwise_analyses.screen_markers.result import Marker
from rocwise_analyses.shared.trace import Trace
from rocwise_analyses.stats.methods import Method
from rocwise_analyses.stats.panels import screening


@dataclass(frozen=True, eq=False)
class Ranked:
    # Without their values.
    markers: Markers
    figures: screening.Screened
    q_values: stats.Floats
    # Those that were tested, the furthest from chance first.
    order: stats.Ints
    source: Method
    options: Options

    @classmethod
    def of(
        cls, markers: Markers, figures: screening.Screened, design: stats.Design, options: Options
    ) -> Ranked:
        tested = np.flatnonzero(~np.isnan(figures.auc))
        order = tested[(-np.abs(figures.auc[tested] - 0.5)).round(11).argsort(kind="stable")]
        q_values = screening.false_discovery_rates(figures.p_value)
        source = stats.design.covariance.source_of(design)
        return cls(
            replace(markers, values=np.empty((0, 0))), figures, q_values, order, source, options
        )

    @property
    def aucs(self) -> stats.Floats:
        """In order, each in its own direction."""
        return 0.5 + np.abs(self.figures.auc[self.order] - 0.5)

    def marker(self, at: int) -> Marker:
        figures, options = self.figures, self.options
        scale = replace(
            self.markers.scale(at), direction="higher" if figures.auc[at] >= 0.5 else "lower"
        )
        flagged, spared, sensitivity, specificity = figures.youden[at].tolist()
        # A rule depends only on the values on either side of it, and on whether any lies beyond.
        values = scale.sign * np.array([flagged + scale.sign, flagged, spared])
        is_trivial = sensitivity + specificity <= 1
        curve = stats.Curve(values, np.arange(4), np.arange(4))
        cut = Trace(curve, scale, (0, 0)).cut(curve.last if is_trivial else 2)
        return Marker(
            name=scale.name,
            n=figures.cases[at],
            direction=scale.direction,
            auc=Estimate.of(
                *figures.interval(at, self.source, options.confidence, options.conventional)
            ),
            p_value=figures.p_value[at],
            q_value=self.q_values[at],
            rule=cut.rule,
            recommended=cut.recommended,
            sensitivity=1 if is_trivial else sensitivity,
            specificity=0 if is_trivial else specificity,
        )

    def export(self) -> Mapping[str, Sequence[Any]]:
        """Every marker, by column."""
        rows = []
        for at in self.order.tolist():
            checkpoint()
            rows.append(self.marker(at).model_dump() | {"name": str(self.markers.names[at])})
        return tabulated(rows)()

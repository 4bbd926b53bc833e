"""Vega-Lite specs, imported at first use. They hold no `config`: the host gives them their look."""

from functools import partial
from typing import TYPE_CHECKING

from rocwise_analyses.lazy import submodule

if TYPE_CHECKING:
    from rocwise_analyses.charts import benefit as benefit
    from rocwise_analyses.charts import calibration as calibration
    from rocwise_analyses.charts import comparison as comparison
    from rocwise_analyses.charts import cutoff as cutoff
    from rocwise_analyses.charts import fixed as fixed
    from rocwise_analyses.charts import forest as forest
    from rocwise_analyses.charts import multiclass as multiclass
    from rocwise_analyses.charts import optimism as optimism
    from rocwise_analyses.charts import planning as planning
    from rocwise_analyses.charts import precision as precision
    from rocwise_analyses.charts import roc as roc
else:
    __getattr__ = partial(submodule, __name__)

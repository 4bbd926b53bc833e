"""multiclass_auc: how well do scores tell three or more classes apart?"""

from rocwise.plugin import Analysis, Clustered, SeveralScores
from rocwise_analyses import stats
from rocwise_analyses.multiclass_auc.cards import cards
from rocwise_analyses.multiclass_auc.compute import Options, compute
from rocwise_analyses.multiclass_auc.narrate import narrate
from rocwise_analyses.multiclass_auc.result import MulticlassAuc


class Columns(Clustered, SeveralScores):
    pass


analysis = Analysis(
    name="multiclass_auc",
    title="Multiclass AUC",
    description="How well are three or more classes told apart, by one score that rises with "
    "ordered classes (stages, grades), or by a model's score for each class? Gives Hand and "
    "Till's AUC with its interval, and the AUC of each pair of classes and of each class against "
    "the rest. Needs `class_order`. For two classes, or a cutoff that detects some classes "
    "pooled, use roc_curve.",
    roles=Columns,
    outcome="classes",
    options=Options,
    result=MulticlassAuc,
    compute=compute,
    narrate=narrate,
    cards=cards,
    numerics=stats,
)

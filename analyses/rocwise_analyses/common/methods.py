"""Sentences and citations that several methods paragraphs need."""

from rocwise.plugin import Context, wording

DELONG = "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Biometrics 44:837-845."
EFRON = "Efron B, Tibshirani RJ (1993). An Introduction to the Bootstrap. Chapman & Hall."
HANLEY = "Hanley JA, McNeil BJ (1982). Radiology 143:29-36."
HARRELL = "Harrell FE, Lee KL, Mark DB (1996). Statistics in Medicine 15:361-387."
HOLM = "Holm S (1979). Scandinavian Journal of Statistics 6:65-70."
MCCLISH = "McClish DK (1989). Medical Decision Making 9:190-195."
NEWCOMBE = "Newcombe RG (2006). Statistics in Medicine 25:559-573."
OBUCHOWSKI = "Obuchowski NA (1997). Biometrics 53:567-578."
TANGO = "Tango T (1998). Statistics in Medicine 17:891-908."
WELCH = "Welch BL (1951). Biometrika 38:330-336."
WILSON = "Wilson EB (1927). Journal of the American Statistical Association 22:209-212."
YOUDEN = "Youden WJ (1950). Cancer 3:32-35."

RATE_INTERVALS = "Proportions have Wilson intervals, and likelihood ratios log intervals."
APPARENT = "A cutoff chosen on the data looks better there than it will on new cases."
TRAINED_HERE = "If the score comes from a model trained on these rows, every figure is too good."


def cases_phrase(context: Context) -> str:
    cases = f"{context.n_positive:,} positive and {context.n_negative:,} negative cases"
    if context.n_clusters is None:
        return cases
    return f"{cases} from {wording.count(context.n_clusters, 'cluster')}"


def resamples_phrase(resamples: int, context: Context) -> str:
    unit = f"of whole clusters ({context.cluster})" if context.cluster else "stratified by class"
    return f"{resamples:,} bootstrap resamples {unit}"


def assumptions(context: Context) -> list[str]:
    independence = "Cases are independent. If a subject has several rows, map `cluster`."
    if context.cluster:
        independence = f"Clusters ({context.cluster}) are independent of each other."
    return [independence, "The outcome is right, and was established without the score."]


def design_citations(context: Context) -> list[str]:
    return [*([OBUCHOWSKI] if context.cluster else []), *([WELCH] if context.group else [])]

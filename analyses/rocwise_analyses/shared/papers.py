"""The papers behind the methods, as a reference list would give them."""

BENJAMINI = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    "powerful approach to multiple testing. Journal of the Royal Statistical Society B 57:289-300."
)
BLANCHE = (
    "Blanche P, Dartigues JF, Jacqmin-Gadda H (2013). Estimating and comparing time-dependent "
    "areas under receiver operating characteristic curves for censored event times with competing "
    "risks. Statistics in Medicine 32:5381-5397."
)
BOYD = (
    "Boyd K, Eng KH, Page CD (2013). Area under the precision-recall curve: point estimates and "
    "confidence intervals. Lecture Notes in Computer Science 8190:451-466."
)
BRIER = (
    "Brier GW (1950). Verification of forecasts expressed in terms of probability. Monthly Weather "
    "Review 78:1-3."
)
BRUNNER = (
    "Brunner E, Dette H, Munk A (1997). Box-type approximations in nonparametric factorial "
    "designs. Journal of the American Statistical Association 92:1494-1502."
)
CLAESKENS = (
    "Claeskens G, Jing BY, Peng L, Zhou W (2003). Empirical likelihood confidence regions for "
    "comparison distributions and ROC curves. Canadian Journal of Statistics 31:173-190."
)
CLOPPER = (
    "Clopper CJ, Pearson ES (1934). The use of confidence or fiducial limits illustrated in the "
    "case of the binomial. Biometrika 26:404-413."
)
COCHRAN = (
    "Cochran WG (1954). The combination of estimates from different experiments. Biometrics "
    "10:101-129."
)
COX = (
    "Cox DR (1958). Two further applications of a model for binary regression. Biometrika "
    "45:562-565."
)
COX_HAZARDS = (
    "Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical Society B "
    "34:187-220."
)
DELONG = (
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics "
    "44:837-845."
)
EFRON = "Efron B, Tibshirani RJ (1993). An Introduction to the Bootstrap. Chapman & Hall."
FAGERLAND = (
    "Fagerland MW, Lydersen S, Laake P (2013). The McNemar test for binary matched-pairs data: "
    "mid-p and asymptotic are better than exact conditional. BMC Medical Research Methodology "
    "13:91."
)
FIRTH = "Firth D (1993). Bias reduction of maximum likelihood estimates. Biometrika 80:27-38."
HAND = (
    "Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for multiple "
    "class classification problems. Machine Learning 45:171-186."
)
HANLEY = (
    "Hanley JA, McNeil BJ (1982). The meaning and use of the area under a receiver operating "
    "characteristic (ROC) curve. Radiology 143:29-36."
)
HARRELL = (
    "Harrell FE, Lee KL, Mark DB (1996). Multivariable prognostic models: issues in developing "
    "models, evaluating assumptions and adequacy, and measuring and reducing errors. Statistics in "
    "Medicine 15:361-387."
)
HARRELL_CONCORDANCE = (
    "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of medical "
    "tests. JAMA 247:2543-2546."
)
HARTUNG = (
    "Hartung J, Knapp G (2001). On tests of the overall treatment effect in meta-analysis with "
    "normally distributed responses. Statistics in Medicine 20:1771-1782."
)
HEINZE = (
    "Heinze G, Schemper M (2002). A solution to the problem of separation in logistic regression. "
    "Statistics in Medicine 21:2409-2419."
)
HIGGINS = (
    "Higgins JPT, Thompson SG, Spiegelhalter DJ (2009). A re-evaluation of random-effects "
    "meta-analysis. Journal of the Royal Statistical Society A 172:137-159."
)
HILLIS = (
    "Hillis SL (2007). A comparison of denominator degrees of freedom methods for multiple "
    "observer ROC analysis. Statistics in Medicine 26:596-619."
)
HOLM = (
    "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6:65-70."
)
HOTELLING = (
    "Hotelling H (1931). The generalization of Student's ratio. Annals of Mathematical Statistics "
    "2:360-378."
)
JANES = (
    "Janes H, Pepe MS (2009). Adjusting for covariate effects on classification accuracy using "
    "the covariate-adjusted receiver operating characteristic curve. Biometrika 96:371-382."
)
LANDIS = (
    "Landis JR, Heyman ER, Koch GG (1978). Average partial association in three-way contingency "
    "tables: a review and discussion of alternative tests. International Statistical Review "
    "46:237-254."
)
LEDELL = (
    "LeDell E, Petersen M, van der Laan M (2015). Computationally efficient confidence intervals "
    "for cross-validated area under the ROC curve estimates. Electronic Journal of Statistics "
    "9:1583-1607."
)
MANN = (
    "Mann HB, Whitney DR (1947). On a test of whether one of two random variables is "
    "stochastically larger than the other. Annals of Mathematical Statistics 18:50-60."
)
MCCLISH = (
    "McClish DK (1989). Analyzing a portion of the ROC curve. Medical Decision Making 9:190-195."
)
MCNEMAR = (
    "McNemar Q (1947). Note on the sampling error of the difference between correlated proportions "
    "or percentages. Psychometrika 12:153-157."
)
MERCALDO = (
    "Mercaldo ND, Lau KF, Zhou XH (2007). Confidence intervals for predictive values with an "
    "emphasis to case-control studies. Statistics in Medicine 26:2170-2183."
)
NADEAU = (
    "Nadeau C, Bengio Y (2003). Inference for the generalization error. Machine Learning "
    "52:239-281."
)
NEWCOMBE = (
    "Newcombe RG (2006). Confidence intervals for an effect size measure based on the Mann-Whitney "
    "statistic. Part 2: asymptotic methods and evaluation. Statistics in Medicine 25:559-573."
)
NOMA = (
    "Noma H, Shinozaki T, Iba K, Teramukai S, Furukawa TA (2021). Confidence intervals of "
    "prediction accuracy measures for multivariable prediction models based on the bootstrap-based "
    "optimism correction methods. Statistics in Medicine 40:5691-5701."
)
OBUCHOWSKI = (
    "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. Biometrics "
    "53:567-578."
)
OBUCHOWSKI_LIEBER = (
    "Obuchowski NA, Lieber ML, Wians FH (2004). ROC curves in Clinical Chemistry: uses, misuses, "
    "and possible solutions. Clinical Chemistry 50:1118-1125."
)
OBUCHOWSKI_MCCLISH = (
    "Obuchowski NA, McClish DK (1997). Sample size determination for diagnostic accuracy studies "
    "involving binormal ROC curve indices. Statistics in Medicine 16:1529-1542."
)
OBUCHOWSKI_ROCKETTE = (
    "Obuchowski NA, Rockette HE (1995). Hypothesis testing of diagnostic accuracy for multiple "
    "readers and multiple tests: an ANOVA approach with dependent observations. Communications in "
    "Statistics - Simulation and Computation 24:285-308."
)
POTTER = (
    "Potter DM (2005). A permutation test for inference in logistic regression with small- and "
    "moderate-sized data sets. Statistics in Medicine 24:693-708."
)
RAO = (
    "Rao JNK, Scott AJ (1992). A simple method for the analysis of clustered binary data. "
    "Biometrics 48:577-585."
)
RAO_TESTS = (
    "Rao JNK, Scott AJ (1984). On chi-squared tests for multiway contingency tables with cell "
    "proportions estimated from survey data. Annals of Statistics 12:46-60."
)
SIMEL = (
    "Simel DL, Samsa GP, Matchar DB (1991). Likelihood ratios with confidence: sample size "
    "estimation for diagnostic test studies. Journal of Clinical Epidemiology 44:763-770."
)
TANGO = (
    "Tango T (1998). Equivalence test and confidence interval for the difference in proportions "
    "for the paired-sample design. Statistics in Medicine 17:891-908."
)
TONG = (
    "Tong X, Feng Y, Li JJ (2018). Neyman-Pearson classification algorithms and NP receiver "
    "operating characteristics. Science Advances 4:eaao1659."
)
UNO = (
    "Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ (2011). On the C-statistics for evaluating "
    "overall adequacy of risk prediction procedures with censored survival data. Statistics in "
    "Medicine 30:1105-1117."
)
VENKATRAMAN = (
    "Venkatraman ES (2000). A permutation test to compare receiver operating characteristic "
    "curves. Biometrics 56:1134-1138."
)
VENKATRAMAN_BEGG = (
    "Venkatraman ES, Begg CB (1996). A distribution-free procedure for comparing receiver "
    "operating characteristic curves from a paired experiment. Biometrika 83:835-848."
)
VERWEIJ = (
    "Verweij PJM, van Houwelingen HC (1994). Penalized likelihood in Cox regression. Statistics in "
    "Medicine 13:2427-2436."
)
VICKERS = (
    "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating "
    "prediction models. Medical Decision Making 26:565-574."
)
VICKERS_CENSORED = (
    "Vickers AJ, Cronin AM, Elkin EB, Gonen M (2008). Extensions to decision curve analysis, a "
    "novel method for evaluating diagnostic tests, prediction models and molecular markers. BMC "
    "Medical Informatics and Decision Making 8:53."
)
WELCH = (
    "Welch BL (1947). The generalization of 'Student's' problem when several different population "
    "variances are involved. Biometrika 34:28-35."
)
WILSON = (
    "Wilson EB (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22:209-212."
)
WOLBERS = (
    "Wolbers M, Blanche P, Koller MT, Witteman JCM, Gerds TA (2014). Concordance for prognostic "
    "models with competing risks. Biostatistics 15:526-539."
)
YOUDEN = "Youden WJ (1950). Index for rating diagnostic tests. Cancer 3:32-35."
ZOU = (
    "Zou GY, Donner A (2008). Construction of confidence limits about effect measures: a general "
    "approach. Statistics in Medicine 27:1693-1702."
)

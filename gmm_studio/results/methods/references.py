"""The works that the methods paragraph cites."""

REFERENCES = {
    "Bakk and Kuha 2018": (
        "Two-step estimation of models between latent classes and external variables. Psychometrika 83, 871–892."
    ),
    "Bakk, Tekle and Vermunt 2013": (
        "Estimating the association between latent class membership and external variables using bias-adjusted "
        "three-step approaches. Sociological Methodology 43, 272–311."
    ),
    "Banfield and Raftery 1993": "Model-based Gaussian and non-Gaussian clustering. Biometrics 49, 803–821.",
    "Bock 1972": (
        "Estimating item parameters and latent ability when responses are scored in two or more nominal categories. "
        "Psychometrika 37, 29–51."
    ),
    "Bolck, Croon and Hagenaars 2004": (
        "Estimating latent structure models with categorical variables: one-step versus three-step estimators. "
        "Political Analysis 12, 3–27."
    ),
    "Bovy, Hogg and Roweis 2011": (
        "Extreme deconvolution: inferring complete distribution functions from noisy, heterogeneous and incomplete "
        "observations. Annals of Applied Statistics 5, 1657–1677."
    ),
    "Box and Cox 1964": "An analysis of transformations. Journal of the Royal Statistical Society B 26, 211–252.",
    "Celeux and Govaert 1995": "Gaussian parsimonious clustering models. Pattern Recognition 28, 781–793.",
    "Dempster, Laird and Rubin 1977": (
        "Maximum likelihood from incomplete data via the EM algorithm. "
        "Journal of the Royal Statistical Society B 39, 1–38."
    ),
    "Dayton and Macready 1988": (
        "Dayton, C. M. and Macready, G. B. (1988). Concomitant-variable latent-class models. Journal of the American "
        "Statistical Association 83, 173–178."
    ),
    "DeSarbo and Cron 1988": (
        "A maximum likelihood methodology for clusterwise linear regression. Journal of Classification 5, 249–282."
    ),
    "Efron 1979": "Bootstrap methods: another look at the jackknife. Annals of Statistics 7, 1–26.",
    "Fraley and Raftery 2007": (
        "Bayesian regularization for normal mixture estimation and model-based clustering. "
        "Journal of Classification 24, 155–181."
    ),
    "Goodman 1974": (
        "Exploratory latent structure analysis using both identifiable and unidentifiable models. "
        "Biometrika 61, 215–231."
    ),
    "Hennig 2010": (
        "Methods for merging Gaussian mixture components. Advances in Data Analysis and Classification 4, 3–34."
    ),
    "Holm 1979": (
        "A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics 6, 65–70."
    ),
    "Hubert and Arabie 1985": "Comparing partitions. Journal of Classification 2, 193–218.",
    "McLachlan 1987": (
        "On bootstrapping the likelihood ratio test statistic for the number of components in a normal mixture. "
        "Applied Statistics 36, 318–324."
    ),
    "Mendell and Elston 1974": (
        "Multifactorial qualitative traits: genetic analysis and prediction of recurrence risks. Biometrics 30, 41–57."
    ),
    "Peel and McLachlan 2000": (
        "Robust mixture modelling using the t distribution. Statistics and Computing 10, 339–348."
    ),
    "Rao and Scott 1981": (
        "The analysis of categorical data from complex sample surveys. "
        "Journal of the American Statistical Association 76, 221–230."
    ),
    "Schwarz 1978": "Estimating the dimension of a model. Annals of Statistics 6, 461–464.",
    "Verbeke and Lesaffre 1996": (
        "A linear mixed-effects model with heterogeneity in the random-effects population. "
        "Journal of the American Statistical Association 91, 217–221."
    ),
    "Vermunt 2010": (
        "Latent class modeling with covariates: two improved three-step approaches. Political Analysis 18, 450–469."
    ),
    "Wilson 1927": (
        "Probable inference, the law of succession, and statistical inference. "
        "Journal of the American Statistical Association 22, 209–212."
    ),
    "Yeo and Johnson 2000": (
        "A new family of power transformations to improve normality or symmetry. Biometrika 87, 954–959."
    ),
}


def cited_in(text: str) -> list[str]:
    """The full reference for each work that the text cites, so that the list can never differ from the text."""
    return [f"{authors}. {work}" for authors, work in REFERENCES.items() if authors in text]

"""The works that the methods paragraph cites."""

REFERENCES = {
    "Banfield and Raftery 1993": "Model-based Gaussian and non-Gaussian clustering. Biometrics 49, 803–821.",
    "Bolck, Croon and Hagenaars 2004": (
        "Estimating latent structure models with categorical variables: one-step versus three-step estimators. "
        "Political Analysis 12, 3–27."
    ),
    "Box and Cox 1964": "An analysis of transformations. Journal of the Royal Statistical Society B 26, 211–252.",
    "Celeux and Govaert 1995": "Gaussian parsimonious clustering models. Pattern Recognition 28, 781–793.",
    "Dempster, Laird and Rubin 1977": (
        "Maximum likelihood from incomplete data via the EM algorithm. "
        "Journal of the Royal Statistical Society B 39, 1–38."
    ),
    "Efron 1979": "Bootstrap methods: another look at the jackknife. Annals of Statistics 7, 1–26.",
    "Fraley and Raftery 2007": (
        "Bayesian regularization for normal mixture estimation and model-based clustering. "
        "Journal of Classification 24, 155–181."
    ),
    "Hennig 2010": (
        "Methods for merging Gaussian mixture components. Advances in Data Analysis and Classification 4, 3–34."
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

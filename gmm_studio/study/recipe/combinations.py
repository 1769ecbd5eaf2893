"""What cannot be combined with what. The refusals, the disabled controls and the manual's table all come from here."""

from collections.abc import Collection
from enum import Enum

from gmm_studio.messages import Message, UserError, mark
from gmm_studio.mixture import PROPORTIONAL, Holds, Observations
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.settings import Settings


class Feature(Enum):
    """Of a fit, or of what is asked of one."""

    ERRORS = mark("known errors")
    ADJUSTERS = mark("adjusters")
    TERMS = mark("categories or events")
    ONLY_ANSWERS = mark("categories alone")
    SUBJECTS = mark("subjects")
    AMOUNTS = mark("counts or weights of rows")
    APART = mark("values set apart")
    NO_MEASUREMENT = mark("a fit with no measurement")
    INTERVALS = mark("limits, classes or dilution steps")
    SEVERAL_INTERVALS = mark("limits or classes in several columns of a row")
    TAILS = mark("heavy tails")
    BACKGROUND = mark("a background")
    FITTED_SCALE = mark("a fitted scale")
    PROPORTIONAL = mark("SD ∝ mean")
    PARTLY_SHARED_SHAPE = mark("a shape other than full, tied, upright or round")
    HELD_PLACE = mark("a held mean or SD")
    HELD_SHARE = mark("a held share")
    SHARES_BY_LEVEL = mark("shares for each level")
    EACH_LEVEL = mark("a fit for each level")
    EACH_COLUMN = mark("a fit for each column")
    KMEANS = mark("K-Means")
    FIT_CHECK = mark("the check of fit")
    SPLITTING = mark("splitting one group")
    INSIGHTS = mark("the views of why EM works")


F = Feature
# Errors that grow with the values would bend a fitted scale, and bias the shares.
OF_ERRORS = F.TAILS, F.INTERVALS, F.FITTED_SCALE, F.PARTLY_SHARED_SHAPE, F.PROPORTIONAL, F.HELD_PLACE
CLASHES = {
    F.ERRORS: OF_ERRORS,
    F.ADJUSTERS: (F.PROPORTIONAL, F.HELD_PLACE, F.EACH_LEVEL),
    F.TERMS: (F.EACH_LEVEL, F.EACH_COLUMN),
    F.NO_MEASUREMENT: (F.ADJUSTERS, F.TAILS, F.BACKGROUND, F.FIT_CHECK),
    F.ONLY_ANSWERS: (F.KMEANS,),
    F.SUBJECTS: (F.ERRORS, F.ADJUSTERS, F.TERMS, F.AMOUNTS, F.APART, F.BACKGROUND, *OF_ERRORS),
    F.TAILS: (F.SEVERAL_INTERVALS,),
    F.PROPORTIONAL: (F.HELD_PLACE,),
    F.SHARES_BY_LEVEL: (F.HELD_SHARE,),
    F.EACH_LEVEL: (F.FITTED_SCALE,),  # the levels must share one axis
    F.SPLITTING: (F.ERRORS, F.ADJUSTERS, F.TERMS, F.SUBJECTS),
    F.INSIGHTS: (F.ERRORS, F.ADJUSTERS, F.TERMS, F.SUBJECTS),
}


def features_of(choice: Choice, settings: Settings | None = None, data: Observations | None = None) -> set[Feature]:
    """Those that what is given can show."""
    d = data.d if data else len(choice.columns)
    family = settings and settings.family(1 if choice.each else d)
    holds = settings.holds if settings else Holds()
    has = {
        F.ERRORS: choice.errors,
        F.ADJUSTERS: choice.adjust,
        F.TERMS: choice.roles,
        F.NO_MEASUREMENT: choice.roles and not d,
        F.ONLY_ANSWERS: choice.categories and not (d or choice.columns_with("events")),
        F.SUBJECTS: choice.subject,
        F.AMOUNTS: choice.amounts,
        F.APART: choice.rules.apart,
        F.INTERVALS: data and data.most_intervals,
        F.SEVERAL_INTERVALS: data and data.most_intervals > 1,
        F.TAILS: settings and settings.heavy_tails,
        F.BACKGROUND: settings and settings.background,
        F.FITTED_SCALE: choice.powers or (choice.asinhs and not choice.cofactor),
        F.PROPORTIONAL: family is PROPORTIONAL,
        F.PARTLY_SHARED_SHAPE: family and not family.suits_errors,
        F.HELD_PLACE: holds.means or holds.spreads,
        F.HELD_SHARE: holds.weights or holds.background,
        F.SHARES_BY_LEVEL: choice.splits_shares,
        F.EACH_LEVEL: choice.splits_components,
        F.EACH_COLUMN: choice.each,
    }
    return {feature for feature, is_there in has.items() if is_there}


def obstacle(features: Collection[Feature], wanted: Collection[Feature] | None = None) -> UserError | None:
    """Why the `wanted` ones cannot join these; or, without any, why these cannot go together."""
    wanted = features if wanted is None else wanted
    for first, others in CLASHES.items():
        for second in others:
            if (first in wanted and second in features) or (second in wanted and first in features):
                names = {"first": Message(first.value), "second": Message(second.value)}
                return UserError("These cannot be combined: {first}, and {second}.", **names)
    return None


def check_combination(features: Collection[Feature], *wanted: Feature) -> None:
    if error := obstacle(features, wanted or None):
        raise error

"""The engine. The rest of the program imports these names, and no module inside it.

To read EM itself, begin at `em/steps.py`.
"""

from gmm_studio.mixture.agreement import Agreement, agreement_in, best_matching, cross_table, matched_pairs
from gmm_studio.mixture.analysis.background import unsettled_background
from gmm_studio.mixture.analysis.bootstrap import LEAST_FOR_95, SUMMARY_LEVELS, Intervals, bootstrap
from gmm_studio.mixture.analysis.bound import Bound, bound_at
from gmm_studio.mixture.analysis.cutoffs import (
    Cutoff,
    costs,
    cutoffs,
    cutoffs_in,
    deviations_above,
    grey_zone,
    nearest_cutoff,
    with_specificity,
)
from gmm_studio.mixture.analysis.goodness import FitCheck, check_fit, quantile_pairs
from gmm_studio.mixture.analysis.group_test import MOST_SIMULATED_ROWS, GroupTest, one_more_group
from gmm_studio.mixture.analysis.hardening import Concessions, hardened_run, sharpened
from gmm_studio.mixture.analysis.hills import count_hills
from gmm_studio.mixture.analysis.landscape import SAME_HEIGHT, UNSETTLED, Basins, Parameter, Plane, basins, heights
from gmm_studio.mixture.analysis.latent_classes import dependent_pairs, is_identified
from gmm_studio.mixture.analysis.model_table import KTest, ModelRow, against_one_fewer, model_row, searched_row
from gmm_studio.mixture.analysis.new_rows import NewRows, new_rows, with_shares
from gmm_studio.mixture.analysis.outcomes import SHUFFLES, Comparison, bch_weights, compare_categories, compare_numbers
from gmm_studio.mixture.analysis.outliers import end_a_long_tail, outliers
from gmm_studio.mixture.analysis.predictors import FIRST_STEP_RESAMPLES, Regression, membership_regression
from gmm_studio.mixture.analysis.second_opinion import second_opinion
from gmm_studio.mixture.analysis.shares import Z_95, EqualShares, equal_shares, wilson_interval
from gmm_studio.mixture.analysis.skew import skewed_columns
from gmm_studio.mixture.analysis.weights import effective_rows
from gmm_studio.mixture.appearance import adjusted, blurred, for_kmeans, shifts_of
from gmm_studio.mixture.blocks import own_threads
from gmm_studio.mixture.covariances import Rule, floored
from gmm_studio.mixture.criteria import CLOSE, Criteria, criteria_of, icl_charge, sabic
from gmm_studio.mixture.density import (
    component_distances,
    log_terms,
    normalised,
    posterior,
    row_blocks,
    row_terms,
    squared_distances,
)
from gmm_studio.mixture.distribution import LEAST_TAILS, MOST_TAILS, radius, standard_quantiles
from gmm_studio.mixture.em.collapse import collapsed, is_degenerate
from gmm_studio.mixture.em.loop import Ending, Step, Stopping
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import DIAGONAL, FAMILIES, FULL, PROPORTIONAL, TIED, Family, families_for, family_of
from gmm_studio.mixture.fitting import Fit, fit_mixture, replay, resume_fit
from gmm_studio.mixture.grouped import GroupedMixture, Labels, Partition, ellipse, in_component_order, joined, one_each
from gmm_studio.mixture.grouping.answer import Confidence, confidence_in, two_fit_better
from gmm_studio.mixture.grouping.approach import approach
from gmm_studio.mixture.grouping.find import Findings, find_groups
from gmm_studio.mixture.grouping.grouping import Grouping
from gmm_studio.mixture.grouping.stability import STABILITY_RESAMPLES, Stability, Witness
from gmm_studio.mixture.history import STEP_OVERHEAD, History
from gmm_studio.mixture.holds import Holds
from gmm_studio.mixture.kmeans import (
    KMeansStep,
    as_mixture,
    best_centres,
    centre_distances,
    hardened,
    nearest_centres,
    run_kmeans,
)
from gmm_studio.mixture.model import Model, describe, draw
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.roles import Roles
from gmm_studio.mixture.search.comparison import compare_models
from gmm_studio.mixture.search.direct import Strategy, search_again, search_model, with_exact_scales
from gmm_studio.mixture.search.optima import BEST_OF_MANY, SAME_SCORE, Search, with_head_start
from gmm_studio.mixture.search.optimum import ModelOptimum, Optimum, component_order
from gmm_studio.mixture.search.parts import Part, preferred
from gmm_studio.mixture.search.sampling import count_distinct
from gmm_studio.mixture.search.starts import SINGLE_STARTS
from gmm_studio.mixture.separation import bhattacharyya, fisher_directions, principal_directions, variance_between
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.strata import Strata
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.terms.added import AddedTerm
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.mixture.terms.shares import NEVER
from gmm_studio.mixture.transforms import MOST_POWER, Scale, Transform, first_asinh, first_power, logged_columns

"""The engine. The rest of the program imports these names, and no module inside it.

To read EM itself, begin at `em/steps.py`.
"""

from gmm_studio.mixture.agreement import Agreement, best_matching, cross_table, matched_pairs
from gmm_studio.mixture.analysis.background import unsettled_background
from gmm_studio.mixture.analysis.bootstrap import Intervals, bootstrap
from gmm_studio.mixture.analysis.bound import Bound, bound_at
from gmm_studio.mixture.analysis.cutoffs import Cutoff, cutoffs, cutoffs_in
from gmm_studio.mixture.analysis.goodness import FitCheck, check_fit, quantile_pairs
from gmm_studio.mixture.analysis.group_test import GroupTest, one_more_group
from gmm_studio.mixture.analysis.hardening import Concessions
from gmm_studio.mixture.analysis.hills import count_hills
from gmm_studio.mixture.analysis.landscape import Basins, Parameter, Plane
from gmm_studio.mixture.analysis.latent_classes import dependent_pairs, is_identified
from gmm_studio.mixture.analysis.model_table import KTest, ModelRow, against_one_fewer, searched_row
from gmm_studio.mixture.analysis.new_rows import NewRows, new_rows
from gmm_studio.mixture.analysis.outcomes import Comparison, compare_categories, compare_numbers
from gmm_studio.mixture.analysis.outliers import end_a_long_tail, outliers
from gmm_studio.mixture.analysis.predictors import FIRST_STEP_RESAMPLES, Regression, membership_regression
from gmm_studio.mixture.analysis.second_opinion import second_opinion
from gmm_studio.mixture.analysis.shares import Z_95, EqualShares, equal_shares, wilson_interval
from gmm_studio.mixture.analysis.skew import curved_adjuster, skewed_columns
from gmm_studio.mixture.analysis.weights import effective_rows
from gmm_studio.mixture.appearance import adjusted, blurred, for_kmeans, shifts_of
from gmm_studio.mixture.blocks import own_threads
from gmm_studio.mixture.covariances import Rule, floored
from gmm_studio.mixture.criteria import CLOSE, Criteria
from gmm_studio.mixture.density import component_distances, row_blocks, squared_distances
from gmm_studio.mixture.distribution import LEAST_TAILS, MOST_TAILS, radius
from gmm_studio.mixture.em.loop import Ending, Step, Stopping
from gmm_studio.mixture.families import DIAGONAL, FAMILIES, FULL, PROPORTIONAL, TIED, Family, families_for, family_of
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.fitting import fit_compared, fit_mixture, replay, resume_fit
from gmm_studio.mixture.grouped import GroupedMixture, Labels, Partition, ellipse, in_component_order, joined, one_each
from gmm_studio.mixture.grouping.answer import Confidence, confidence_in, two_fit_better
from gmm_studio.mixture.grouping.approach import fit_grouping
from gmm_studio.mixture.grouping.find import Findings, find_groups
from gmm_studio.mixture.grouping.grouping import Grouping
from gmm_studio.mixture.grouping.stability import STABILITY_RESAMPLES, Stability, Witness
from gmm_studio.mixture.history import History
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
from gmm_studio.mixture.search.direct import Strategy, search_model
from gmm_studio.mixture.search.optima import BEST_OF_MANY, Search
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

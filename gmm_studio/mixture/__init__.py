"""The engine. The rest of the program imports these names, and no module inside it.

To read EM itself, begin at `em/steps.py`.
"""

from gmm_studio.mixture.analysis.bootstrap import bootstrap
from gmm_studio.mixture.analysis.cutoffs import Cutoff
from gmm_studio.mixture.analysis.diagnostics import Diagnostics, Outliers, second_opinion
from gmm_studio.mixture.analysis.estimates import FEW_ROWS, Estimates, Intervals
from gmm_studio.mixture.analysis.goodness import FitCheck
from gmm_studio.mixture.analysis.information import Information, Obstacle
from gmm_studio.mixture.analysis.insights import Basins, Bound, Concessions, Parameter, Plane
from gmm_studio.mixture.analysis.model_table import GroupTest, KTest, ModelRow
from gmm_studio.mixture.analysis.outcomes import Comparison, Regression
from gmm_studio.mixture.analysis.shares import EqualShares, NewRows, with_shares_moving_if_better
from gmm_studio.mixture.blocks import own_threads
from gmm_studio.mixture.covariances import Rule
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.distribution import LEAST_TAILS, MOST_TAILS, radius
from gmm_studio.mixture.em.climb import Ending, Step, Stopping, run_em
from gmm_studio.mixture.families import DIAGONAL, FAMILIES, FULL, PROPORTIONAL, TIED, Family
from gmm_studio.mixture.fit import Fit, History
from gmm_studio.mixture.fitting import fit_mixture, replay, resume_fit
from gmm_studio.mixture.grouped import GroupedMixture, Labels, Partition
from gmm_studio.mixture.grouping.answer import (
    Confidence,
    finer_grouping,
    hiding_distance,
    shows_in_the_values,
    two_fit_better,
)
from gmm_studio.mixture.grouping.find import Findings, find_groups
from gmm_studio.mixture.grouping.grouping import Grouping, Stability
from gmm_studio.mixture.grouping.survey import ALWAYS_UP_TO
from gmm_studio.mixture.kmeans import KMeans
from gmm_studio.mixture.model import Model, added_to, describe, draw
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Batch, Mixture, Named
from gmm_studio.mixture.roles import Roles, Strata
from gmm_studio.mixture.search.multistart import ModelOptimum, Optimum
from gmm_studio.mixture.search.optima import BEST_OF_MANY, Search, Strategy
from gmm_studio.mixture.search.parts import MOST_BACKGROUND, Part, preferred
from gmm_studio.mixture.search.sampling import count_distinct
from gmm_studio.mixture.search.sweep import compare_models
from gmm_studio.mixture.separation import Separation, adjusted, shifts_of
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.mixture.terms.events import Events
from gmm_studio.mixture.terms.odds import Odds
from gmm_studio.mixture.terms.shares import NEVER
from gmm_studio.mixture.terms.subjects import Subjects
from gmm_studio.mixture.terms.term import CellTerm, Holds
from gmm_studio.mixture.transforms import Scale, Transform, logged_columns

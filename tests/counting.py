"""A term that the program does not ship, with its role: all that the manual asks of a new one."""

from scipy.stats import poisson

from gmm_studio.arrays import Link
from gmm_studio.mixture import CellTerm
from gmm_studio.study.preparation.terms import Role, TermColumns


class Counts(CellTerm):
    """A Poisson count in each of Q columns, which is its name. Its parameters are the rates (C, Q)."""

    link = Link.LOG

    def log_density(self, parameters, cells):
        return poisson.logpmf(cells, parameters[..., None]).sum(-2)

    def features(self, cells):
        return cells

    def estimate(self, means):
        return means + 1e-12

    def cells(self, parameters, like, rng):
        return rng.poisson(parameters).T

    def free_parameters(self, k, classes, d):
        return classes * int(self.name)


class Tallies(Role):
    key = "tallies"
    word = tag = "tally"
    help = title = "Tally: a Poisson count"
    sentence = "{names} followed a Poisson law."

    def settled(self, table, choice, names, rows):
        return TermColumns(self.key, names, Counts(str(len(names))))

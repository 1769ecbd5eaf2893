"""The formulas of each step of EM, with a run's numbers put in."""

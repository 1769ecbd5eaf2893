"""Find: from fitted models to a grouping for each number of groups, its stability, and a first answer."""

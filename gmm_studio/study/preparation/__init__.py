"""From a table and a choice to the observations that the engine fits."""

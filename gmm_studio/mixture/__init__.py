"""The numerics, with no text for users. `fit.fit` is the way in, and `density.GroupedMixture` the way out."""

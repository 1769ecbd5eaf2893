"""Many climbs: the best fit of one model, and the best of many models."""

"""Statistics of counts and labels that know nothing of mixtures."""

"""One climb: the E-step, the M-step and the loop around them."""

"""The cards of Results, as widgets."""

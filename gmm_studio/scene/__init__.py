"""What to draw, as arrays. The live plot, figures, animations and the report all paint these."""

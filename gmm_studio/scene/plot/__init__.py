"""The plot of the rows with the mixture on them."""

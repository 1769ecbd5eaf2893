"""The document: what is fitted and how, the runs, and what is wrong with them."""

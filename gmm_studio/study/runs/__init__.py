"""Finished fits, their groups, and what is read off them."""

"""The long work that makes runs and analyses them."""

"""The two names that Python programs can use."""

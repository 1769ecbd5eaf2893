"""The terms whose sum is log p(row, component)."""

"""The charts beside the main plot."""

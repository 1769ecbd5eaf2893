"""The methods paragraph, with its references."""

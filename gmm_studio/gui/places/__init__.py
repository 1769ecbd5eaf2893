"""The three places of the window, and the bar that switches between them."""

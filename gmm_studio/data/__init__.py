"""Tables, and reading them as people save them."""

"""What the user asks for: which data, which model, and which questions of it."""

"""What a user asks for: each task compiles, searches and verifies."""

"""A solver-neutral constraint model. It knows nothing of crosswords."""

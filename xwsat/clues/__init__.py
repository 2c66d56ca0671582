"""From a fill to its clues, and from clues back to a fill."""

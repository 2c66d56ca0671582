"""Plain data: grids, word lists, requirements, fills and clues."""

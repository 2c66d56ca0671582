"""A problem as a file for any solver, and that solver's answer as a fill."""

"""A model for constraint programming solvers, in MiniZinc or XCSP3."""

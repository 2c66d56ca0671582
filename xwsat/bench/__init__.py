"""Races encodings, solvers and other fillers over a suite of problems. See docs/comparing.md."""

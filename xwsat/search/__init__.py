"""Decides which part of a model a solver is handed, and when."""

"""Distinct constraints as CNF, one encoding a file."""

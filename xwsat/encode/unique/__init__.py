"""Distinct constraints as CNF, one encoding a file.

A module here defines `encode(formula, distinct)`. If that leaves something out, the module also defines
`refine(formula, distinct, clashes)`, which is called for each solution that repeats a key.
"""

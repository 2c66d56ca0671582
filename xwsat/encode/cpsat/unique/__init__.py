"""Distinct constraints for CP-SAT, one encoding a file.

A module here defines `encode(program, distinct, guard)`. If that leaves something out, the module also
defines `refine(program, distinct, guard, clashes)`, which is called for each solution that repeats a key.
"""

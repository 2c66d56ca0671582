"""Turns a model into CNF or a CP-SAT model."""

"""A model as a CP-SAT model."""

"""Finds a conflict in an unfillable problem, and the changes that mend it."""

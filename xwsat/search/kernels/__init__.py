"""The inner loops, compiled by numba. They are an aid: every task can do without them."""

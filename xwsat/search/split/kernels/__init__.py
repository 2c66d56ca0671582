"""The splitter's inner loops, for numba. `native.py` compiles them; nothing else imports this package."""

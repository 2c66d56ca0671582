"""One file a strategy. `strategy.py` says what one is, and `portfolio.py` lists them."""

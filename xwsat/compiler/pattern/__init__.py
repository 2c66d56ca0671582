"""Where the blocks or bars of a new grid go, as a model: a style's rules and looks, and the theme."""

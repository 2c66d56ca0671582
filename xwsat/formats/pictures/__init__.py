"""Pictures of a puzzle. `layout` makes pages of plain shapes; `svg`, `png` and `pdf` only paint them."""

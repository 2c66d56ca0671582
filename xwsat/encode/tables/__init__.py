"""Table constraints as CNF, one encoding a file.

A module here defines `encode(formula, relation)`, and may set two flags. ROW_VARIABLES asks for a variable
for each row, as `relation.chosen`. BINARY_LETTERS writes the letters in bits, not with a variable a value.
"""

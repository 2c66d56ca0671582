"""Table constraints for CP-SAT, one encoding a file.

A module here defines `encode(program, table, guard)`, where `guard` lists the literals under which the table
holds. One that sets ROW_VARIABLES ties the row variable to the letters itself.
"""

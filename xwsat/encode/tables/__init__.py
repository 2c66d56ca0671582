"""Table constraints as CNF, one encoding a file."""

"""Certificates: what one holds, how its proof is written, and who checks it."""

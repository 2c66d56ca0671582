"""Exolve's plain text, as Exet exports it: alone, or inside a web page.

The format is described at https://github.com/viresh-ratnakar/exolve.
"""

from xwsat.formats.exolve.reader import parse as parse
from xwsat.formats.exolve.writer import render as render

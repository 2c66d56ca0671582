"""A program that fills xwsat's caches as a first run does: the parsed list and the compiled kernels."""

import sys

from xwsat.formats.problem import read_problem
from xwsat.formats.word_list import read_words
from xwsat.search.kernels import loader

if __name__ == "__main__":
    if sys.argv[1].endswith(".toml"):
        read_problem(sys.argv[1]).words()
    else:
        read_words(sys.argv[1])
    loader.awaited()

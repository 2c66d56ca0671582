import math
from collections import Counter
from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xwsat import InputError, WordList, read_words
from xwsat.puzzle.matching import anagrams


def test_of_takes_what_a_file_may_hold():
    words = WordList.of({"cat\n": "47,5", " ": 3, "Ice cream": np.int64(6), "eel": -1, "emu": None})
    assert dict(words.items()) == {"CAT": 47.5, "ICECREAM": 6, "EEL": 0, "EMU": 50}
    assert dict(WordList.of([("cat", 60), "Cat"]).with_words({"hot dog": 5}).items()) == {
        "CAT": 60,
        "HOTDOG": 5,
    }
    assert "BAER" in WordList.of(["Bär"], language="de")


@pytest.mark.parametrize(
    "words",
    ["cat", b"cat", None, 5, [5], [None], [b"cat"], ["R2D2"], ["cat;60"]]
    + [{"cat": score} for score in (math.nan, math.inf, 1e10, 10**400, "high", "", "1,000", [1])],
    ids=lambda words: repr(words)[:20],
)
def test_of_refuses_the_rest(words):
    with pytest.raises(InputError):
        WordList.of(words)


def test_other_ways_to_make_a_list_are_as_strict():
    for make in (lambda: WordList("AB", ["AB"]), lambda: read_words([5]), lambda: read_words(None)):
        with pytest.raises(InputError):
            make()


WORD = st.text("ABЖ", min_size=1, max_size=5)
SCORED = st.dictionaries(WORD, st.integers(1, 3), max_size=40)


@given(SCORED, st.lists(st.sampled_from(["A", "B", "Z", "?", "*", "*", "[AЖ]", "[!A]", "[A-C]"]), max_size=5))
def test_matching_agrees_with_fnmatch(scored, tokens):
    fits = [item for item in scored.items() if fnmatchcase(item[0], "".join(tokens))]
    expected = sorted(fits, key=lambda item: (-item[1], len(item[0]), item[0]))
    assert WordList.of(scored).matching("".join(tokens)) == expected


@given(SCORED, st.text("AAB?*Z", min_size=1, max_size=4))
def test_anagrams_agree_with_counting(scored, pattern):
    words = WordList.of(scored)
    sieve, length = anagrams(pattern, words.alphabet), len(pattern.replace("*", ""))
    found = words.ranked({size: sieve(table.rows) for size, table in words.by_length.items()})
    assert {word for word, _ in found} == {
        word
        for word in scored
        if Counter(filter(str.isalpha, pattern)) <= Counter(word)
        and (len(word) >= length if "*" in pattern else len(word) == length)
    }


@given(SCORED, st.sets(st.text("ABЖZ", max_size=3)), st.booleans())
def test_find_all_agrees_with_find(scored, sought, wide):
    words = WordList.of(scored).with_words({chr(0x4E00 + index) * 2: 1 for index in range(300 * wide)})
    sought |= {"\u4f20\u4f20"}
    found = {words.word(length, row) for length, rows in words.find_all(sought).items() for row in rows}
    assert found == {word for word in sought if word in words}

"""No two entries share a run of more than `max_shared` letters, unless the user typed both."""

from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Distinct, Ints, Origin
from xwsat.puzzle.wordlist import Words


def state(compilation: Compilation) -> None:
    if (most := compilation.problem.requirements.max_shared) is None:
        return
    origin, alphabet = Origin("max shared"), compilation.words.alphabet
    slots = [slot for slot in compilation.slots if slot.parts]
    lists = compilation.lists
    typed = [given.word for given in compilation.given]
    spelt = [np.array([[alphabet.index(letter) for letter in word]]) for word in typed]
    numbered = _number_runs([words.rows for words in lists] + spelt, most + 1, len(alphabet))
    runs = dict(zip(lists, numbered[: len(lists)], strict=True))
    typed_runs = dict(zip(typed, numbered[len(lists) :], strict=True))

    def sharing(taken: Ints, words: Words) -> Ints:
        return np.flatnonzero(np.isin(runs[words], taken[taken >= 0]).any(axis=1))

    for words, unless in compilation.given_groups():
        taken = np.concatenate([typed_runs[word][0] for word in words])
        compilation.forbid(slots, compilation.select(partial(sharing, taken)), origin, unless)
    one_slot_a_table = {slot.words: slot for slot in slots}
    keys = {words: slot.spread(runs.__getitem__, -1) for words, slot in one_slot_a_table.items()}
    members = [slot for slot in slots if keys[slot.words].shape[1]]
    if len(members) > 1:
        rows = tuple(slot.table.row for slot in members)
        compilation.model.add(Distinct(rows, origin, tuple(keys[slot.words] for slot in members)))


def _number_runs(tables: list[Ints], size: int, base: int) -> list[Ints]:
    """For each row of each table, a number for each different run of `size` letters, padded with -1."""
    shapes = [(len(rows), max(rows.shape[1] - size + 1, 0)) for rows in tables]
    windows = [sliding_window_view(rows, size, axis=1) for rows in tables if rows.shape[1] >= size]
    numbers = np.zeros(sum(height * width for height, width in shapes), np.int64)
    for column in range(size if len(numbers) else 0):
        if int(numbers.max()) >= np.iinfo(np.int64).max // base - 1:
            numbers = np.unique(numbers, return_inverse=True)[1]
        letters = np.concatenate([window[:, :, column].ravel() for window in windows])
        numbers = numbers * base + letters.astype(np.int64)
    dense = np.unique(numbers, return_inverse=True)[1].astype(np.int32)
    numbered: list[Ints] = []
    for height, width in shapes:
        keys, dense = np.sort(dense[: height * width].reshape(height, width)), dense[height * width :]
        keys[:, 1:][keys[:, 1:] == keys[:, :-1]] = -1  # a word may repeat a run of its own
        numbered.append(keys)
    return numbered

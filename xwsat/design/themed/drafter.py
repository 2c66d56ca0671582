"""Drafts blocks and words together, by reinforced belief propagation (Braunstein and Zecchina, 2006).

A block is one more symbol, and each row and column is one factor. Every cell's belief is fed back to it, a
little more at each sweep, until the lines nearly agree. The rules that no line can see act on the odds of a
block: these are steered so that the blocks come to their allowed number, lowered where one would complete a
wall, and shared among cells that the symmetry matches. A draft may still have faults.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from xwsat.design.themed.frame import Allowed, DraftFrame
from xwsat.design.themed.vocabulary import DraftGrid, LineEntry, Vocabulary
from xwsat.design.themed.walls import Walls
from xwsat.model.constraints import Floats, Ints
from xwsat.search.kernels.interface import Kernels, Pointer
from xwsat.search.kernels.memory import BEAM_BANDS, TRIES, Lines

_BLOCK = -1  # the last symbol

# The passes over a line. Each pair is for the theme's trie and the filler's; `Lines` explains them.
_BEAMS = (1e-10, 1e-7)
_BEAM_WIDTHS = (700, 300)
_FILLER_GAIN = 1.5
_DAMPING = 0.2

# The odds of a theme word.
_SHARPNESS = (1.3, 1.7)  # the range of the log of the odds that one letter of an average theme word is worth
_REQUIRED_WORTH = 6  # in letters, beyond its weight
_LONG_THEME = 300  # words. A shorter theme gets greater odds, or the filler would outweigh it
_NOISE = 0.02  # in each word's worth, so that drafts differ
_MOST_EXCESS = 15.0  # how far the log of a word's odds may lie from what its length would give it

# The odds of a block.
_FIRST_BLOCK_ODDS = 0.05
_STEERING = 0.05  # the change in their log at a sweep, for each block too many or too few
_MOST_STEERING = 0.4  # in one sweep: more would overshoot
_SPARE_BLOCKS = 0.3  # it steers to this many under the limit
_WALL_PENALTY = 0.3  # multiplies them at each sweep in which the block would complete a wall
_WALL_RECOVERY = 1.5  # and at each other sweep, until the penalty is gone
_MOST_IMAGE_ODDS = 1e12

# The course of a draft.
_REINFORCEMENT = (0.02, 0.35)  # the power of a belief that is fed back, at the first sweep and at the last
_WARM_SWEEPS = 3  # after which a line that is held has nothing new to say
_VAGUE_SHARE = 1 / 6  # of the sweeps, the first, whose beliefs are not worth reading
_READING_PERIOD = 4  # sweeps between two readings, which list the likely entries and look for a whole grid
_SETTLED = 0.85  # the mean belief in the likeliest symbols at which a draft may be whole
_LIST_ROOM = 200_000
_LIST_IS_FULL = _LIST_ROOM  # a sweep that is told so lists nothing
_SHORTLIST = 100  # entries for each line
_TINY = 1e-300  # keeps a divisor from 0


class Appraised(NamedTuple):
    grid: DraftGrid
    weight: int  # of its theme words
    faults: int


class Drafter:
    def __init__(
        self, kernels: Kernels, vocabulary: Vocabulary, frame: DraftFrame, random: np.random.Generator
    ) -> None:
        self.vocabulary = vocabulary
        self.frame = frame
        self.walls = Walls(kernels, *frame.shape)
        self._kernels = kernels
        self._random = random
        self._lines = _lines(vocabulary, *frame.shape)
        self._pointer = Pointer(self._lines)
        self._listed_count = 0
        weights = np.array(list(vocabulary.weights.values()))
        lengths = vocabulary.lengths[: len(weights)]
        self.letter_weight = max(1, int(weights.sum())) / max(1, int(lengths.sum()))  # in a theme word
        self._worths = weights / self.letter_weight  # in letters
        is_required = np.array([word in vocabulary.required for word in vocabulary.weights], bool)
        self._worths[is_required] += _REQUIRED_WORTH

    def appraise(self, draft: DraftGrid) -> Appraised:
        vocabulary, frame = self.vocabulary, self.frame
        entries = vocabulary.entries(draft)
        words = {entry.word for entry in entries}
        blocks = draft == vocabulary.block
        faults = {
            "unknown words": len(words - vocabulary.known),
            "repeats": len(entries) - len(words),
            "clashes": len(vocabulary.clashing_pairs(words)),
            "missing words": len(vocabulary.required - words),
            "blocks too many": max(0, blocks.sum() - frame.most_blocks),
            "blocks that touch": (blocks[1:] & blocks[:-1]).sum() + (blocks[:, 1:] & blocks[:, :-1]).sum(),
            "unmatched blocks": (frame.with_images(blocks) != blocks).sum(),
            "walls": self.walls.any_in(blocks),
        }
        return Appraised(draft, vocabulary.weight(entries), int(sum(faults.values())))

    def draft(self, allowed: Allowed, sweeps: int) -> Appraised:
        """Each cell's likeliest symbol, after so many sweeps or once they make a grid with no fault."""
        self._restart()
        undecided = allowed.sum(axis=2) > 1
        open_lines = np.flatnonzero([*undecided.any(axis=1), *undecided.any(axis=0)])
        all_lines = np.arange(sum(self.frame.shape))
        feedback: Floats = np.ones(allowed.shape)
        block_odds = _FIRST_BLOCK_ODDS
        wall_odds = np.ones(undecided.shape)
        for sweep, power in enumerate(np.linspace(*_REINFORCEMENT, sweeps)):
            self._set_field(feedback, allowed, block_odds * wall_odds)
            reading = sweep % _READING_PERIOD == 0 and sweep >= _VAGUE_SHARE * sweeps
            beliefs = self._sweep(all_lines if sweep < _WARM_SWEEPS else open_lines, listing=reading)
            if reading and self._is_whole(beliefs):
                break
            block_chances = beliefs[..., _BLOCK]
            block_odds *= self._steering(float(block_chances.sum()))
            wall_odds = self._against_walls(wall_odds, block_chances)
            feedback = (beliefs.astype(np.float32) + 1e-12) ** np.float32(power)
        return self.appraise(_likeliest(beliefs))

    def shortlist(self) -> set[LineEntry]:
        """The entries that were likeliest on the way to the last draft."""
        by_line: dict[int, list[LineEntry]] = defaultdict(list)
        for line, last, number in self._listed_by_chance().tolist():
            word = self.vocabulary.strings[number]
            if len(word) > 1 and len(by_line[line]) < _SHORTLIST:
                by_line[line].append(LineEntry(line, last + 1 - len(word), word))
        return {entry for entries in by_line.values() for entry in entries}

    def _listed_by_chance(self) -> Ints:
        """A row for each entry, the likeliest first: its line, its last place and its word's number."""
        lines = self._lines
        listed = lines.listed[: self._listed_count]
        shape = lines.height + lines.width, max(lines.height, lines.width), len(self.vocabulary.strings)
        # An entry is listed once for each reading, so its chances are summed under one key.
        keys = np.ravel_multi_index(tuple(listed.T), shape)
        distinct_keys, key_of = np.unique(keys, return_inverse=True)
        chances = np.bincount(key_of, lines.listed_chances[: len(listed)])
        ranked_keys = distinct_keys[np.argsort(-chances)]
        return np.column_stack(np.unravel_index(ranked_keys, shape))

    def _restart(self) -> None:
        """Random messages, and odds for the theme words that differ a little from the last draft's."""
        lines, random = self._lines, self._random
        lines.messages[:] = random.gamma(3, size=lines.messages.shape)
        lines.odds[:] = 0
        lines.claims[:] = 0
        self._listed_count = 0
        sharpness = random.uniform(*_SHARPNESS)
        count = len(self._worths)
        worths = self._worths * (1 + _NOISE * random.standard_normal(count))
        # The gain gives a word odds by its length, and its prior makes up the difference to its worth.
        excess = sharpness * (worths - self.vocabulary.lengths[:count])
        excess += np.log(max(1, _LONG_THEME / max(1, count)))
        lines.gains[0] = np.exp(sharpness)
        lines.priors[:count] = np.exp(excess.clip(-_MOST_EXCESS, _MOST_EXCESS))

    def _set_field(self, feedback: Floats, allowed: Allowed, block_odds: Floats) -> None:
        """Gives each cell the odds of its symbols that come from outside its two lines."""
        field = self._lines.field
        np.multiply(feedback, allowed, out=field)
        field[..., _BLOCK] *= block_odds
        if self.frame.orbit_size > 1:
            field[..., _BLOCK] *= self._image_odds()

    def _sweep(self, which: Ints, listing: bool) -> Floats:
        """Updates these lines, and gives each cell's beliefs."""
        lines = self._lines
        lines.order[: len(which)] = self._random.permutation(which)
        if listing:
            self._listed_count = self._kernels.sweep_lines(self._pointer, len(which), self._listed_count)
        else:
            self._kernels.sweep_lines(self._pointer, len(which), _LIST_IS_FULL)
        beliefs = self._odds()
        beliefs /= beliefs.sum(axis=2, keepdims=True) + _TINY
        return beliefs

    def _odds(self) -> Floats:
        """For each cell, those of its symbols."""
        from_row, from_column = self._lines.messages
        odds: Floats = from_row * from_column * self._lines.field
        return odds

    def _image_odds(self) -> Floats:
        """For each cell, the odds of a block that the other cells of its orbit have, multiplied together."""
        orbits = self.frame.orbits
        by_symbol = self._odds()
        of_block = by_symbol[..., _BLOCK]
        of_letters = by_symbol[..., :_BLOCK].sum(axis=2)
        log_odds = np.log(of_block + _TINY) - np.log(of_letters + _TINY)
        most = np.log(_MOST_IMAGE_ODDS)
        own = log_odds.ravel().clip(-most, most)
        odds: Floats = np.exp(np.bincount(orbits, own)[orbits] - own).reshape(self.frame.shape)
        return odds

    def _is_whole(self, beliefs: Floats) -> bool:
        settled = beliefs.max(axis=2).mean() > _SETTLED
        return bool(settled) and not self.appraise(_likeliest(beliefs)).faults

    def _against_walls(self, wall_odds: Floats, block_chances: Floats) -> Floats:
        in_walls = self.walls.completed_by(block_chances)
        changed: Floats = np.minimum(1, wall_odds * np.where(in_walls, _WALL_PENALTY, _WALL_RECOVERY))
        return changed

    def _steering(self, expected_blocks: float) -> float:
        change = _STEERING * (self.frame.most_blocks - _SPARE_BLOCKS - expected_blocks)
        return float(np.exp(min(max(change, -_MOST_STEERING), _MOST_STEERING)))


def _likeliest(beliefs: Floats) -> DraftGrid:
    draft: DraftGrid = beliefs.argmax(axis=2).astype(np.uint8)
    return draft


def _lines(vocabulary: Vocabulary, height: int, width: int) -> Lines:
    symbols = vocabulary.block + 1
    longest = max(height, width)
    # The visits that are kept at every place, and all the children of those at one.
    visit_room = (max(_BEAM_WIDTHS) + 2) * (longest + 1 + symbols)
    before = np.zeros(TRIES * visit_room)
    return Lines(
        height=height,
        width=width,
        symbols=symbols,
        claimed=vocabulary.claimed,
        visit_room=visit_room,
        list_room=_LIST_ROOM,
        **vocabulary.tries._asdict(),
        # How the passes weigh words, and prune them.
        priors=vocabulary.priors / _FILLER_GAIN**vocabulary.lengths,
        gains=np.array([1, _FILLER_GAIN]),
        beams=np.array(_BEAMS),
        beam_widths=np.array(_BEAM_WIDTHS, np.int64),
        damping=np.array([_DAMPING]),
        # The state of a draft.
        order=np.zeros(height + width, np.int64),
        field=np.zeros((height, width, symbols)),
        messages=np.zeros((2, height, width, symbols)),
        odds=np.zeros((height + width, vocabulary.claimed)),
        claims=np.zeros(vocabulary.claimed),
        listed=np.zeros((_LIST_ROOM, 3), np.int32),
        listed_chances=np.zeros(_LIST_ROOM),
        # Room for the line in hand.
        heard=np.zeros((longest, symbols)),
        told=np.zeros((longest, symbols)),
        used=np.zeros(vocabulary.claimed),
        ends=np.zeros(longest + 1),
        levels=np.zeros((longest + 2, TRIES), np.int64),
        bands=np.zeros(BEAM_BANDS, np.int64),
        nodes=np.zeros(len(before), np.int32),
        parents=np.zeros(len(before), np.int32),
        before=before,
        before_bits=before.view(np.int64),
        after=np.zeros(len(before)),
    )

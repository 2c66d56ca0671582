"""Belief propagation over an array of variables in which each whole row and column is one factor.

A line may hold any sequence of strings with one separator between them, and one at either end. A forward and
a backward pass over the strings' tries give its messages. The passes go place by place under a beam, so the
messages are advice and prove nothing.

A *visit* is a trie node that is reached at some place. Each trie keeps its visits in its own part of the
arrays: for each place, those that are kept from the place before, and then a visit to the root.

`array` is a `memory.Lines`, which describes each field.
"""

from typing import Any

from xwsat.search.kernels.jit import kernel
from xwsat.search.kernels.memory import BEAM_BANDS, NO_STRING, TRIES

# A weight's *band* is its exponent and the next bit, so there are two bands to a doubling.
_BAND_SHIFT = 51
_NOTHING = 1e-300
_MESSAGE_FLOOR = 1e-9
_LISTED_CHANCE = 1e-3
_SUREST = 1 - 1e-4
_MOST_ODDS = 1e7


@kernel
def sweep(array: Any, line_count: int, listed_count: int) -> int:
    """Updates the first lines of `order`, and lists their likely strings. Returns how many are listed."""
    for index in range(line_count):
        line = array.order[index]
        length = array.width if line < array.height else array.height
        _listen(array, line, length)
        _forward(array, line, length)
        listed_count = _backward(array, line, length, listed_count)
        _tell(array, line, length)
        _claim(array, line)
    return listed_count


@kernel
def _variable(array: Any, line: int, place: int) -> Any:
    if line < array.height:
        return line * array.width + place
    return place * array.width + line - array.height


@kernel
def _listen(array: Any, line: int, length: int) -> None:
    """Writes to `heard` what the crossing lines and the field say of each place, as chances."""
    crossing_messages = array.height * array.width * array.symbols if line < array.height else 0
    for place in range(length):
        source = _variable(array, line, place) * array.symbols
        target = place * array.symbols
        total = _NOTHING
        for symbol in range(array.symbols):
            heard = array.messages[crossing_messages + source + symbol] * array.field[source + symbol]
            array.heard[target + symbol] = heard
            array.told[target + symbol] = 0.0
            total += heard
        for symbol in range(array.symbols):
            array.heard[target + symbol] /= total


@kernel
def _separator(array: Any, place: int) -> Any:
    """The chance that was heard for a separator at the place."""
    return array.heard[(place + 1) * array.symbols - 1]


@kernel
def _rivalry(array: Any, line: int, string: int) -> Any:
    """What divides a string's prior, because other lines claim it."""
    return 1.0 + max(array.claims[string] - array.odds[line * array.claimed + string], 0.0)


@kernel
def _prior(array: Any, line: int, string: int) -> Any:
    if string < array.claimed:
        return array.priors[string] / _rivalry(array, line, string)
    return array.priors[string]


@kernel
def _forward(array: Any, line: int, length: int) -> None:
    """`ends[k]` becomes the weight of the first k places, if a string ends with them."""
    array.ends[0] = 1.0
    for trie in range(TRIES):
        array.levels[trie] = trie * array.visit_room
        array.levels[TRIES + trie] = trie * array.visit_room + 1
    for place in range(length):
        # The weight of the places before this one, if a string starts here.
        opening = array.ends[place - 1] * _separator(array, place - 1) if place else 1.0
        ended = 0.0
        for trie in range(TRIES):
            level = place * TRIES + trie
            first = array.levels[level + TRIES]
            array.nodes[first - 1] = array.roots[trie]
            array.before[first - 1] = opening
            array.after[first - 1] = 0.0
            end = _extend(array, trie, place, array.levels[level], first)
            for visit in range(first, end):
                array.after[visit] = 0.0
                string = array.strings[array.nodes[visit]]
                if string != NO_STRING:
                    ended += array.before[visit] * _prior(array, line, string)
            array.levels[level + 2 * TRIES] = end + 1
        array.ends[place + 1] = ended


@kernel
def _extend(array: Any, trie: int, place: int, first_parent: int, first: int) -> Any:
    """Visits the children of the visits from `first_parent` up to `first`. Returns the end of those kept."""
    offset = place * array.symbols
    beam = array.beams[trie]
    best = _NOTHING
    end = first
    for parent in range(first_parent, first):
        weight = array.before[parent] * array.gains[trie]
        node = array.nodes[parent]
        for child in range(array.children[node], array.children[node + 1]):
            further = weight * array.heard[offset + array.labels[child]]
            array.nodes[end] = child
            array.parents[end] = parent
            array.before[end] = further
            end += further > best * beam  # no branch: the next child overwrites one that is too light
            best = max(best, further)
    return _narrow(array, first, end, array.beam_widths[trie], best * beam)


@kernel
def _narrow(array: Any, first: int, end: int, most: int, least: float) -> Any:
    """Keeps at most so many of these visits, the heaviest, and none that weighs less than `least`."""
    lowest_band = 0
    if end - first > most:
        lowest_band = _lowest_band(array, first, end, most)
    kept = first
    for visit in range(first, end):
        weight = array.before[visit]
        stays = (weight > least) & (array.before_bits[visit] >> _BAND_SHIFT >= lowest_band)
        array.nodes[kept] = array.nodes[visit]
        array.parents[kept] = array.parents[visit]
        array.before[kept] = weight
        kept += stays
    return min(kept, first + most)


@kernel
def _lowest_band(array: Any, first: int, end: int, most: int) -> Any:
    """The lowest band that leaves at most so many visits in it or above; or the top one, if that has more."""
    top = 0
    for visit in range(first, end):
        top = max(top, array.before_bits[visit] >> _BAND_SHIFT)
    for depth in range(BEAM_BANDS):
        array.bands[depth] = 0
    for visit in range(first, end):
        array.bands[min(top - (array.before_bits[visit] >> _BAND_SHIFT), BEAM_BANDS - 1)] += 1
    count = array.bands[0]
    depth = 0
    while depth + 1 < BEAM_BANDS and count + array.bands[depth + 1] <= most:
        depth += 1
        count += array.bands[depth]
    return top - depth


@kernel
def _backward(array: Any, line: int, length: int, listed_count: int) -> int:
    """Writes the messages to `told`, and the chance of each claimed string to `used`."""
    total = array.ends[length] + array.ends[length - 1] * _separator(array, length - 1) + _NOTHING
    closing = 1.0  # the weight of the places after this one, if a string ends here
    rest = 1.0  # and if one starts at the next
    for place in range(length - 1, -1, -1):
        offset = place * array.symbols
        starting = 0.0
        for trie in range(TRIES):
            first = array.levels[(place + 1) * TRIES + trie]
            for visit in range(first, array.levels[(place + 2) * TRIES + trie] - 1):
                node = array.nodes[visit]
                weight = array.after[visit]
                string = array.strings[node]
                if string != NO_STRING:
                    ending = _prior(array, line, string) * closing
                    weight += ending
                    chance = array.before[visit] * ending / total
                    listed_count = _record(array, line, place, string, chance, listed_count)
                weight *= array.gains[trie]
                parent = array.parents[visit]
                array.told[offset + array.labels[node]] += array.before[parent] * weight
                array.after[parent] += array.heard[offset + array.labels[node]] * weight
            starting += array.after[first - 1]
        array.told[offset + array.symbols - 1] = array.ends[place] * rest
        closing = _separator(array, place) * rest
        rest = starting
    return listed_count


@kernel
def _record(array: Any, line: int, last_place: int, string: int, chance: float, listed_count: int) -> int:
    """Adds the string's chance to `used`, and lists it if it is likely. Returns how many are listed."""
    if string < array.claimed:
        array.used[string] += chance
    if chance < _LISTED_CHANCE or listed_count >= array.list_room:
        return listed_count
    array.listed[3 * listed_count] = line
    array.listed[3 * listed_count + 1] = last_place
    array.listed[3 * listed_count + 2] = string
    array.listed_chances[listed_count] = chance
    return listed_count + 1


@kernel
def _tell(array: Any, line: int, length: int) -> None:
    """Moves the line's messages towards those in `told`."""
    own_messages = 0 if line < array.height else array.height * array.width * array.symbols
    damping = array.damping[0]
    for place in range(length):
        source = place * array.symbols
        target = own_messages + _variable(array, line, place) * array.symbols
        total = _NOTHING
        for symbol in range(array.symbols):
            total += array.told[source + symbol]
        for symbol in range(array.symbols):
            fresh = array.told[source + symbol] / total + _MESSAGE_FLOOR
            array.messages[target + symbol] = (
                damping * array.messages[target + symbol] + (1 - damping) * fresh
            )


@kernel
def _claim(array: Any, line: int) -> None:
    """A line's odds on a string keep the other lines off it. Else the heaviest would go everywhere."""
    for string in range(array.claimed):
        old = array.odds[line * array.claimed + string]
        fresh = 0.0
        if array.used[string] > 0:
            chance = min(array.used[string], _SUREST)
            fresh = min(chance / (1 - chance) * _rivalry(array, line, string), _MOST_ODDS)
            array.used[string] = 0.0
        change = (1 - array.damping[0]) * (fresh - old)
        array.claims[string] += change
        array.odds[line * array.claimed + string] = old + change

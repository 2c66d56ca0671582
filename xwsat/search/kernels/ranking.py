"""One step of `search/beliefs.py`. It does the same arithmetic in the same order, and so gives the same bits.

The loops over rows take four columns at a time. Past the last column they read it again, and hear only ones.
"""

from xwsat.search.kernels.jit import exact_kernel
from xwsat.search.kernels.memory import BAND_SHIFT, BANDS, DAMPING, GROUP, MESSAGE_FLOOR, TINY, Lists


@exact_kernel
def update(b: Lists, table: int, source: int, cap: int) -> int:
    """Weighs the rows of the list `source`, keeps about the best `cap`, and sends the table's messages."""
    t, given, width, heard, told = b.tables[table], b.tables[source], b.width, b.heard, b.told
    arity, rows, live, count = t.arity, t.rows, given.live, b.counts[source]
    weights, bits = b.weights, b.weight_bits
    for value in range((arity + GROUP) * width):
        heard[value], told[value] = 1, 0
    for column in range(arity):
        allowed = b.scopes[t.edge + column] * width
        for value in range(width):
            heard[column * width + value] = b.allowed[allowed + value]
        for at in range(b.degree):
            other = b.others[(t.edge + column) * b.degree + at] * width
            for value in range(width):
                heard[column * width + value] *= b.messages[other + value]
    before = given.priors
    for c0 in range(0, arity, GROUP):
        c1, c2, c3 = min(c0 + 1, arity - 1), min(c0 + 2, arity - 1), min(c0 + 3, arity - 1)
        h0, h1, h2, h3 = c0 * width, (c0 + 1) * width, (c0 + 2) * width, (c0 + 3) * width
        for at in range(count):
            row = live[at] * arity
            weight = before[at] * heard[h0 + rows[row + c0]] * heard[h1 + rows[row + c1]]
            weights[at] = weight * heard[h2 + rows[row + c2]] * heard[h3 + rows[row + c3]]
        before = weights
    least = 1
    if count > cap:  # the cut goes by bands of weight, which the leading bits give
        top = 0
        for at in range(count):
            top = max(top, bits[at])
        top >>= BAND_SHIFT
        for band in range(BANDS):
            b.bands[band] = 0
        for at in range(count):
            b.bands[min(top - (bits[at] >> BAND_SHIFT), BANDS - 1)] += 1
        last, above = 0, b.bands[0]
        while above < cap and last < BANDS - 2:
            last += 1
            above += b.bands[last]
        least = max(least, (top - last) << BAND_SHIFT)
    kept = 0
    for at in range(count):  # without a branch, because which rows stay is a coin toss
        weight_bits = bits[at]
        t.live[kept], t.priors[kept], bits[kept] = live[at], given.priors[at], weight_bits
        kept += weight_bits >= least
    b.counts[table] = kept
    for c0 in range(0, arity, GROUP):
        c1, c2, c3 = min(c0 + 1, arity - 1), min(c0 + 2, arity - 1), min(c0 + 3, arity - 1)
        h0, h1, h2, h3 = c0 * width, (c0 + 1) * width, (c0 + 2) * width, (c0 + 3) * width
        for at in range(kept):
            row, weight = t.live[at] * arity, weights[at]
            v0, v1, v2, v3 = rows[row + c0], rows[row + c1], rows[row + c2], rows[row + c3]
            told[h0 + v0] += weight
            told[h1 + v1] += weight
            told[h2 + v2] += weight
            told[h3 + v3] += weight
    damping, floor = b.reals[DAMPING], b.reals[MESSAGE_FLOOR]
    for column in range(arity):
        most, message = TINY, (t.edge + column) * width
        for value in range(column * width, (column + 1) * width):
            told[value] /= heard[value] + TINY
            most = max(most, told[value])
        scale = 1 / most
        for value in range(width):
            fresh = told[column * width + value] * scale + floor
            b.messages[message + value] = damping * b.messages[message + value] + (1 - damping) * fresh
    return kept

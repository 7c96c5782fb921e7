"""Kernels on dense projections: a column of chances for each candidate, and a weight for each row.

`columns` is an array in which each of the `candidates` has its column from its `at` on.
"""

from ufim.engine.jit import inlined, kernel, signed, unsigned
from ufim.engine.records import Records
from ufim.model.arrays import Floats, Ints

MAX_COLUMNS = 512
MAX_MERGED_COLUMNS = 52  # a row of certain items must fit in a float's digits
LANES = 8  # numbers in a vector register
_TILE = 4  # pair supports are computed in tiles of so many columns by so many
LARGE = 1 << 20  # numbers, from which a node's memory matters
_BLOCK = 2048  # rows at a time, so that all columns stay in cache


@inlined
def padded(rows: int) -> int:
    """So many rows, rounded up to whole vectors, so that no loop has a remainder."""
    return (rows + LANES - 1) // LANES * LANES


@inlined
def pair_stride(size: int) -> int:
    """The length of a row in the matrix of pair supports of so many candidates. The last tile may overhang them."""
    return size + _TILE - 1


@inlined
def pair_matrix_size(size: int) -> int:
    """The numbers that this matrix takes. It overhangs downwards too."""
    return padded(pair_stride(size) ** 2)


@inlined
def suits_columns(rows: int, size: int, cells: int, cell_bytes: int) -> bool:
    """Whether so many `rows`, candidates (`size`) and `cells` go faster as columns: when a twelfth is filled.

    Large ones must also take less memory than they would as spans, at `cell_bytes` a cell.
    """
    return size <= MAX_COLUMNS and rows * size <= cells * (12 if rows * size < LARGE else cell_bytes / 8)


@inlined
def multiply(left: Floats, right: Floats, product: Floats) -> int:
    """Fill `product` with `left` × `right`, which may be longer. Returns how many products are above zero."""
    live = 0
    for row in range(len(product)):
        value = left[row] * right[row]
        product[row] = value
        live += value > 0
    return live


@inlined
def total(column: Floats) -> float:
    result = 0.0
    for row in range(len(column)):
        result += column[row]
    return result


@kernel
def pair_supports(columns: Floats, candidates: Records, weights: Floats, pairs: Floats, stop: Ints) -> None:
    """Set `pairs[a * stride + b]`, for candidates b < a, to Σ weight × column a × column b, over the rows of `weights`.

    The stride is their `pair_stride`. The flag `stop` cancels.
    """
    size = len(candidates)
    stride = pair_stride(size)
    pairs[:] = 0.0
    for start in range(0, len(weights), _BLOCK):
        w, block = weights[start : start + _BLOCK], columns[start:]
        for a in range(1, size, _TILE):
            if stop[0]:
                return
            rows = _four(block, candidates, a)
            for b in range(0, a - 1, _TILE):
                _square(w, rows, _four(block, candidates, b), pairs[a * stride + b :], stride)
            corner = block[candidates[a - 1].at :]
            if size - a <= 2:
                _small_triangle(w, corner, rows, pairs[a * stride + a - 1 :], stride)
            else:
                _triangle(w, corner, rows, pairs[a * stride + a - 1 :], stride)


Four = tuple[Floats, Floats, Floats, Floats]


@inlined
def _four(block: Floats, candidates: Records, first: int) -> Four:
    """The columns, within a `block` of rows, of four candidates from `first` on. Past the last, it is repeated."""
    last = len(candidates) - 1
    return (
        block[candidates[first].at :],
        block[candidates[min(first + 1, last)].at :],
        block[candidates[min(first + 2, last)].at :],
        block[candidates[min(first + 3, last)].at :],
    )


# The tiles below name every sum, so that each stays in a register and each loaded number serves several.
# Each adds its sums to `out`, a corner of the pair matrix. `w` is the weights, and `rows` the four columns that
# stand for the tile's rows. A square pairs them with four other columns. A triangle, on the diagonal, pairs them with
# each other and with `corner`, the column before them. A small triangle does that for only two.
# fmt: off
@kernel
def _square(w: Floats, rows: Four, columns: Four, out: Floats, stride: int) -> None:
    s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = 0.0
    for r in range(len(w)):
        a0, a1, a2, a3 = w[r] * rows[0][r], w[r] * rows[1][r], w[r] * rows[2][r], w[r] * rows[3][r]
        b0, b1, b2, b3 = columns[0][r], columns[1][r], columns[2][r], columns[3][r]
        s00, s01, s02, s03 = s00 + a0 * b0, s01 + a0 * b1, s02 + a0 * b2, s03 + a0 * b3
        s10, s11, s12, s13 = s10 + a1 * b0, s11 + a1 * b1, s12 + a1 * b2, s13 + a1 * b3
        s20, s21, s22, s23 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2, s23 + a2 * b3
        s30, s31, s32, s33 = s30 + a3 * b0, s31 + a3 * b1, s32 + a3 * b2, s33 + a3 * b3
    _add(out, 0, (s00, s01, s02, s03))
    _add(out, stride, (s10, s11, s12, s13))
    _add(out, 2 * stride, (s20, s21, s22, s23))
    _add(out, 3 * stride, (s30, s31, s32, s33))


@kernel
def _triangle(w: Floats, corner: Floats, rows: Four, out: Floats, stride: int) -> None:
    s00 = s10 = s11 = s20 = s21 = s22 = s30 = s31 = s32 = s33 = 0.0
    for r in range(len(w)):
        a0, a1, a2, a3 = rows[0][r], rows[1][r], rows[2][r], rows[3][r]
        b0, b1, b2, b3 = w[r] * corner[r], w[r] * a0, w[r] * a1, w[r] * a2
        s00, s10, s11 = s00 + a0 * b0, s10 + a1 * b0, s11 + a1 * b1
        s20, s21, s22 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2
        s30, s31, s32, s33 = s30 + a3 * b0, s31 + a3 * b1, s32 + a3 * b2, s33 + a3 * b3
    _add(out, 0, (s00, 0.0, 0.0, 0.0))
    _add(out, stride, (s10, s11, 0.0, 0.0))
    _add(out, 2 * stride, (s20, s21, s22, 0.0))
    _add(out, 3 * stride, (s30, s31, s32, s33))


@kernel
def _small_triangle(w: Floats, corner: Floats, rows: Four, out: Floats, stride: int) -> None:
    s00 = s10 = s11 = 0.0
    for r in range(len(w)):
        a0, a1 = rows[0][r], rows[1][r]
        b0, b1 = w[r] * corner[r], w[r] * a0
        s00, s10, s11 = s00 + a0 * b0, s10 + a1 * b0, s11 + a1 * b1
    _add(out, 0, (s00, 0.0, 0.0, 0.0))
    _add(out, stride, (s10, s11, 0.0, 0.0))
# fmt: on


@inlined
def _add(out: Floats, at: int, sums: tuple[float, float, float, float]) -> None:
    for place in range(4):
        out[unsigned(at + place)] += sums[place]


@kernel
def pack(columns: Floats, candidates: Records, weights: Floats, live_rows: Ints, target: Floats, at: int) -> int:
    """Copy the rows of some weight to `target[at:]`: the candidates' columns, then the weights.

    `live_rows` is spare room. Returns the length of the new columns.
    """
    live = unsigned(0)
    for row in range(len(weights)):
        live_rows[live] = row
        live += unsigned(weights[row] > 0)
    rows = padded(signed(live))
    for place in range(len(candidates) + 1):
        source = columns[candidates[place].at :] if place < len(candidates) else weights
        column = target[at + place * rows : at + (place + 1) * rows]
        for row in range(live):
            column[row] = source[unsigned(live_rows[row])]
        column[live:] = 0.0
    return rows


@kernel
def merge(
    columns: Floats, candidates: Records, weights: Floats, keys: Floats, slots: Ints, target: Floats, at: int
) -> int:
    """`pack` for certain data, where equal rows become one with their weights added. Overwrites `weights`.

    `keys` is room for each row as a number with one bit for each candidate, and `slots` for a hash table of those.
    """
    keys = keys[: len(weights)]
    keys[:] = 0.0
    for place in range(len(candidates)):
        column, bit = columns[candidates[place].at :], float(1 << place)
        for row in range(len(keys)):
            keys[row] += bit * column[row]
    bits = 1
    while bits < len(candidates) and 1 << bits < 2 * len(keys):
        bits += 1
    slots[: 1 << bits] = -1
    spread = 1 if bits == len(candidates) else 0x9E3779B1  # Fibonacci hashing, unless every key has its own slot
    distinct = 0
    for row in range(len(keys)):
        key, weight = keys[row], weights[row]
        whole = signed(key)
        if weight == 0 or whole & (whole - 1) == 0:
            continue  # fewer than two items support no pair
        slot = whole if spread == 1 else (((whole ^ whole >> 26) & 0x3FFFFFFF) * spread >> 24) & ((1 << bits) - 1)
        while slots[slot] >= 0 and keys[slots[slot]] != key:
            slot = (slot + 1) & ((1 << bits) - 1)
        if slots[slot] < 0:
            slots[slot], keys[distinct], weights[distinct] = distinct, key, 0.0
            distinct += 1
        weights[slots[slot]] += weight
    rows = padded(distinct)
    for place in range(len(candidates) + 1):
        column = target[at + place * rows : at + (place + 1) * rows]
        for row in range(distinct):
            column[row] = signed(keys[row]) >> place & 1 if place < len(candidates) else weights[row]
        column[distinct:] = 0.0
    return rows

"""Place a domino on two free cells of a board. Whoever cannot loses.

The free cells fall into regions that are played side by side. A region is its width and the
bits of its cells, row after row with one clear bit between rows, turned and flipped to make
the smallest number.
Source: Gardner, 1974.
"""

from lastmove import split

REVERSED = [sum((byte >> i & 1) << (7 - i) for i in range(8)) for byte in range(256)]


def valid(rows: int, columns: int) -> bool:
    return rows >= 1 and columns >= 1 and rows * columns + min(rows, columns) <= 63


def start(rows: int, columns: int):
    height, width = min(rows, columns), max(rows, columns)
    return width, sum((2**width - 1) << (r * (width + 1)) for r in range(height))


def moves(width: int, cells: int):
    free = cells.bit_count()
    for step in (1, width + 1):
        places = cells & (cells >> step)
        while places:
            cell = places & -places
            places -= cell
            yield split(*regions(width + 1, cells - cell - (cell << step), free))


def show(width: int, cells: int):
    for first in range(0, cells.bit_length(), width + 1):
        yield "".join("." if cells >> (first + c) & 1 else " " for c in range(width))


def regions(stride: int, cells: int, free: int) -> list[tuple[int, int]]:
    """The connected parts of cells that have room for a domino."""
    found = []
    across, down = cells & (cells >> 1), cells & (cells >> stride)
    left = across | down
    while left:
        region, grown = 0, left & -left
        while grown != region:
            region = grown
            grown |= (grown & across) << 1 | (grown >> 1) & across
            grown |= (grown & down) << stride | (grown >> stride) & down
        left &= ~region
        width, least = normal_form(stride, region)
        assert least.bit_count() < free  # This shows that play ends, which spares a search for loops.
        found.append((width, least))
    return found


def normal_form(stride: int, cells: int) -> tuple[int, int]:
    """One position for all the shifts, turns and flips of a region."""
    row = (1 << (stride - 1)) - 1
    while not cells & row:
        cells >>= stride
    height, columns, rest = 0, 0, cells
    while rest:
        height, columns, rest = height + 1, columns | rest & row, rest >> stride
    margin = (columns & -columns).bit_length() - 1
    cells, width = cells >> margin, columns.bit_length() - margin
    if height < width:
        return width, least_flip(stride, cells, height, width)
    turned = 0
    for r in range(height):
        for c in range(width):
            turned |= (cells >> (r * stride + c) & 1) << (c * (height + 1) + r)
    least = least_flip(height + 1, turned, width, height)
    return height, least if height > width else min(least, least_flip(stride, cells, height, width))


def least_flip(stride: int, cells: int, height: int, width: int) -> int:
    upright, flipped = 0, 0
    for r in range(height):
        row = cells >> (r * stride) & ((1 << width) - 1)
        upright |= row << (r * (width + 1))
        flipped = flipped << (width + 1) | row
    length = height * (width + 1) - 1
    return min(upright, flipped, backwards(upright, length), backwards(flipped, length))


def backwards(bits: int, length: int) -> int:
    """Reversing the bits of a region turns it half way round."""
    turned = 0
    while length > 8:
        turned, bits, length = turned << 8 | REVERSED[bits & 255], bits >> 8, length - 8
    return turned << length | REVERSED[bits] >> (8 - length)

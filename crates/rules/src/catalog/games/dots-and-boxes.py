"""Draw a side of a box in a grid. Whoever completes a box gains a point and draws again.

Drawing again is written as a position in which the opponent can only pass.
Source: traditional.
"""

from lastmove import gain


def valid(rows: int, columns: int) -> bool:
    return rows >= 1 and columns >= 1 and 2 * rows * columns + rows + columns <= 62


def start(rows: int, columns: int):
    """Number the level sides row by row, then the upright ones. A set of sides is a bit for each."""
    global beside, height, width
    height, width = rows, columns
    level = (rows + 1) * columns
    beside = [[] for _ in range(level + rows * (columns + 1))]
    for r in range(rows):
        for c in range(columns):
            top, left = r * columns + c, level + r * (columns + 1) + c
            sides = (top, top + columns, left, left + 1)
            for side in sides:
                beside[side].append(sum(1 << other for other in sides))
    return 0, False


def moves(drawn: int, must_pass: bool):
    if must_pass:
        yield drawn, False
        return
    for side, boxes in enumerate(beside):
        after = drawn | 1 << side
        if after != drawn:
            completed = sum(after & box == box for box in boxes)
            yield gain(completed, (after, completed > 0))


def show(drawn: int, must_pass: bool):
    level = (height + 1) * width
    for r in range(height + 1):
        yield "+" + "".join("-+" if drawn >> (r * width + c) & 1 else ".+" for c in range(width))
        if r < height:
            yield " ".join("|" if drawn >> (level + r * (width + 1) + c) & 1 else "." for c in range(width + 1))

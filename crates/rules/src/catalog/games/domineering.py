"""Place dominoes on a board: the first player upright, the second across.

In a position "." is a free cell and "/" ends a row.
Source: Andersson, in Gardner, 1974.
"""

PLAYERS = ("Vertical", "Horizontal")


def valid(rows: int, columns: int) -> bool:
    return rows >= 1 and columns >= 1


def start(rows: int, columns: int):
    return "/".join(["." * columns] * rows), True


def moves(board: str, upright: bool):
    step = len(board.split("/")[0]) + 1 if upright else 1
    for i in range(len(board) - step):
        if board[i] == "." and board[i + step] == ".":
            yield board[:i] + "#" + board[i + 1 : i + step] + "#" + board[i + step + 1 :], not upright


def show(board: str, upright: bool):
    return board.split("/")

"""Mark a cell of a three by three board, X first. Three in a line win, and a full board is a draw.

A position is the nine cells, row by row: ......... is the empty board.
Source: traditional.
"""

from lastmove import DRAW, LOSE

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def mover(board: str) -> str:
    return "X" if board.count("X") == board.count("O") else "O"


def has_line(board: str, marks: str) -> bool:
    return any(board[a] in marks and board[a] == board[b] == board[c] for a, b, c in LINES)


def valid(board: str) -> bool:
    if len(board) != 9 or any(cell not in "XO." for cell in board):
        return False
    return board.count("X") - board.count("O") in (0, 1) and not has_line(board, mover(board))


def result(board: str):
    if has_line(board, "XO"):
        return LOSE
    return None if "." in board else DRAW


def moves(board: str):
    for i, cell in enumerate(board):
        if cell == ".":
            yield board[:i] + mover(board) + board[i + 1 :]


def show(board: str):
    return board[:3], board[3:6], board[6:]

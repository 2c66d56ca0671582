"""Whether a filled grid holds its hidden message."""

from xwsat.puzzle.grid import Grid, Position


def holds_message(filled: Grid, message: str, along: str) -> bool:
    ring = along == "perimeter" and min(filled.height, filled.width) > 1
    for path in _paths(filled, along):
        forwards = [filled[at].letters for at in path if not filled[at].block]
        for cells in (forwards, forwards[::-1]):
            for start in range(len(cells)):
                read = ""
                for letters in cells[start:] + cells[:start] * ring:
                    if (read := read + letters) == message:
                        return True
                    if not message.startswith(read):
                        break
    return False


def _paths(grid: Grid, along: str) -> list[list[Position]]:
    cells, bottom, right = [at for at, _ in grid.cells()], grid.height - 1, grid.width - 1
    if along == "unchecked":
        across, down = (
            {at for slot in grid.slots if slot.direction == way for at in slot.cells} for way in "AD"
        )
        return [sorted(across ^ down)]
    if along == "diagonal":
        corners = [(row, column) for row in (0, bottom) for column in (0, right)]
        return [[(r, c) for r, c in cells if abs(r - row) == abs(c - column)] for row, column in corners]
    out = [(r, c) for r, c in cells if r == 0 or c == right]
    back = [(r, c) for r, c in cells if (r == bottom or c == 0) and (r, c) not in out]
    return [out + back[::-1]]

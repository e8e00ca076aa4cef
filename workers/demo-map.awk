# Prints a town as a CSV grid of costs, with 0 for walls: awk -f demo-map.awk
#
# Streets run along every 16th column and every 12th row, between lots that hold a house, a pond or
# a marsh. A wall down the middle has a gate on each street. -v width=, height= and seed= vary it.

# A generator of our own, so that every awk draws the same town.
function below(bound) {
    seed = seed * 16807 % 2147483647
    return int(seed / 2147483647 * bound)
}

function fill(left, top, right, bottom, cost,    x, y) {
    for (y = top; y <= bottom; y++)
        for (x = left; x <= right; x++)
            cell[x, y] = cost
}

function house(x, y,    left, top, right, bottom, door) {
    left = x + below(3); right = x + 11 - below(3)
    top = y + below(2); bottom = y + 7 - below(2)
    fill(left, top, right, bottom, 0)
    fill(left + 1, top + 1, right - 1, bottom - 1, 1)
    door = left + 2 + below(right - left - 4)
    y = below(2) ? top : bottom
    fill(door, y, door + 1, y, 1)
}

function oval(x, y, across, down, cost,    i, j) {
    for (j = -4; j < 4; j++)
        for (i = -6; i < 6; i++)
            if (((i + 0.5) / across) ^ 2 + ((j + 0.5) / down) ^ 2 <= 1)
                cell[x + 6 + i, y + 4 + j] = cost
}

function lot(x, y,    kind) {
    kind = below(10)
    if (kind < 6) {
        house(x, y)
    } else if (kind < 8) {
        oval(x, y, 4 + below(3), 3 + below(2), 0)
    } else {
        oval(x, y, 6, 4, 3)
        oval(x, y, 3 + below(2), 2, 8)
    }
}

BEGIN {
    width = width ? width : 160; height = height ? height : 96; seed = seed ? seed : 20071
    fill(0, 0, width - 1, height - 1, 1)
    for (top = 2; top < height; top += 12)
        for (left = 2; left < width; left += 16)
            lot(left, top)
    middle = int(width / 32) * 16
    for (row = 0; row < height; row++)
        fill(middle - 1, row, middle, row, row > 1 && row < height - 1 && (row + 1) % 12 < 2)
    for (row = 0; row < height; row++)
        for (column = 0; column < width; column++)
            printf "%d%s", cell[column, row], column + 1 < width ? "," : "\n"
}

"""Histograms of gradient and colour in cells of 8 and 16 pixels (thesis 4.1.1).

Each takes aligned crops (n, 64, 128, 3) and gives (n, cells * values): the fine grid's cells row
by row, then the coarse grid's.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numba import njit

from ml_core.arrays import Floats, Ints, Pixels
from ml_core.classic.alignment import FIRST_PART, HEIGHT, SPAN, WIDTH
from ml_core.classic.birds import Bird
from ml_core.colours import to_lab
from ml_core.poofs import Cells

type BaseFeature = Callable[[Pixels], Floats]

CELL_SIZES = (8, 16)
GRIDS = tuple((HEIGHT // size, WIDTH // size) for size in CELL_SIZES)
BOTH_ENDS = tuple(Cells(GRIDS, ((FIRST_PART.real + x) / WIDTH, 0.5)) for x in (0, SPAN))
"""The cells round each of the two parts. Swapping them only turns the crop over, so one serves."""
CELL_COUNT = BOTH_ENDS[0].count
COLOURS = 32


def gradient_histograms(crops: Pixels) -> Floats:
    """The "gradhist" variant: eight directions a cell, as square roots of their shares."""
    sums = _sum_gradients(crops, _direction_bins(8), 8)
    shares: Floats = sums / (sums.sum(axis=2, keepdims=True) + 64)
    return np.sqrt(shares).reshape(len(crops), CELL_COUNT * 8)


def hog(crops: Pixels) -> Floats:
    """Felzenszwalb's 31 values a cell: 18 signed directions, 9 unsigned and 4 energies."""
    sums = _sum_gradients(crops, _direction_bins(18), 18)
    return _normalise_hog(sums).reshape(len(crops), CELL_COUNT * 31)


class ColourHistograms:
    """Square roots of the shares of 32 colours, which k-means finds in CIELAB near the parts."""

    def fit(self, birds: Sequence[Bird], samples: int = 6000) -> ColourHistograms:
        from sklearn.cluster import KMeans

        random = np.random.default_rng(0)
        drawn = []
        for bird in birds:
            seen = np.nan_to_num(bird.pose.parts[~np.isnan(bird.pose.points)])
            if len(seen):
                spots = random.choice(seen, -(-samples // len(birds)))
                spots = spots + random.normal(0, 0.05 * bird.pose.size, spots.shape)
                x, y = np.clip(spots, 0, np.array(bird.pixels.shape[1::-1]) - 1).astype(int).T
                drawn.append(bird.pixels[y, x])
        lab = to_lab(np.concatenate(drawn))
        # Jittered, since k-means needs more distinct colours than a drawing may have.
        lab += random.normal(0, 0.01, lab.shape)
        kmeans = KMeans(COLOURS, n_init=1, max_iter=20, random_state=0).fit(lab)
        self.palette_: Floats = kmeans.cluster_centers_
        self._lookup = kmeans.predict(colour_cube()).astype(np.uint8)
        return self

    def shares(self, crops: Pixels) -> Floats:
        """(crops, cells, colours)"""
        return _count_colours(crops, self._lookup)

    def __call__(self, crops: Pixels) -> Floats:
        return np.sqrt(self.shares(crops)).reshape(len(crops), CELL_COUNT * COLOURS)


@cache
def colour_cube() -> Floats:
    """CIELAB of every colour with five bits a channel, red changing slowest."""
    return to_lab(np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 3.5)


@cache
def _direction_bins(count: int) -> Ints:
    """The nearest of ``count`` directions for every gradient, indexed by dy + 255 and dx + 255."""
    dy, dx = np.mgrid[-255:256, -255:256]
    bins: Ints = (np.round(np.arctan2(dy, dx) / (2 * np.pi) * count) % count).astype(np.uint8)
    return bins


@njit(cache=True, nogil=True)
def _count_colours(crops: Pixels, lookup: Ints) -> Floats:
    shares = np.zeros((len(crops), CELL_COUNT, COLOURS), np.float32)
    for index in range(len(crops)):
        crop, cells = crops[index], shares[index]
        for y in range(HEIGHT):
            for x in range(WIDTH):
                key = (crop[y, x, 0] >> 3) << 10 | (crop[y, x, 1] >> 3) << 5 | crop[y, x, 2] >> 3
                cells[(y >> 3) * 16 + (x >> 3), lookup[key]] += np.float32(1 / 64)
        for fine in range(128):
            coarse = 128 + fine // 32 * 8 + fine % 16 // 2
            for colour in range(COLOURS):
                cells[coarse, colour] += cells[fine, colour] / 4
    return shares


@njit(cache=True, nogil=True, fastmath=True)
def _sum_gradients(crops: Pixels, bins: Ints, count: int) -> Floats:
    """Each pixel's strongest channel votes for its direction, in the four nearest cells."""
    sums = np.zeros((len(crops), CELL_COUNT, count), np.float32)
    dx, dy = np.zeros(WIDTH * 3, np.int32), np.zeros(WIDTH * 3, np.int32)
    squares = np.zeros(WIDTH * 3, np.int32)
    # One row's votes, with a spare cell at each end of each grid for those that fall outside.
    fine, coarse = np.zeros(18 * count, np.float32), np.zeros(10 * count, np.float32)
    for index in range(len(crops)):
        crop, cells = crops[index].reshape(HEIGHT, WIDTH * 3), sums[index].reshape(-1)
        for y in range(1, HEIGHT - 1):
            left, right, above, below = crop[y], crop[y, 6:], crop[y - 1, 3:], crop[y + 1, 3:]
            for i in range(WIDTH * 3 - 6):
                dx[i] = np.int32(right[i]) - np.int32(left[i])
                dy[i] = np.int32(below[i]) - np.int32(above[i])
                squares[i] = dx[i] * dx[i] + dy[i] * dy[i]
            fine[:] = 0
            coarse[:] = 0
            for x in range(1, WIDTH - 1):
                red = 3 * x - 3
                # The channel rides in the low bits, so that choosing it takes no branch.
                top = max(squares[red] * 4 + 2, squares[red + 1] * 4 + 1, squares[red + 2] * 4)
                best = np.uint64(red + 2 - (top & 3))
                strength = np.sqrt(np.float32(top >> 2))
                direction = bins[np.uint64(dy[best] + 255), np.uint64(dx[best] + 255)]
                _vote(fine, x, 8, count, direction, strength)
                _vote(coarse, x, 16, count, direction, strength)
            _spread_row(fine[count:-count], y, 8, cells[: 128 * count])
            _spread_row(coarse[count:-count], y, 16, cells[128 * count :])
    return sums


@njit(inline="always")
def _vote(row: Floats, x: int, size: int, count: int, direction: int, strength: float) -> None:
    shifted = x + size // 2
    onward = strength * np.float32(shifted % size + 0.5) * np.float32(1 / size)
    place = shifted // size * count + direction
    row[np.uint64(place)] += strength - onward
    row[np.uint64(place + count)] += onward


@njit(inline="always")
def _spread_row(row: Floats, y: int, size: int, grid: Floats) -> None:
    shifted = y + size // 2
    onward = np.float32((shifted % size + 0.5) / size)
    for line, share in ((shifted // size - 1, np.float32(1) - onward), (shifted // size, onward)):
        if 0 <= line < HEIGHT // size:
            cells = grid[line * len(row) :]
            for i in range(len(row)):
                cells[i] += share * row[i]


@njit(cache=True, nogil=True, fastmath=True)
def _normalise_hog(sums: Floats) -> Floats:
    """Normalise each cell by the four 2 by 2 blocks that hold it, and clip at 0.2."""
    values = np.zeros((len(sums), CELL_COUNT, 31), np.float32)
    votes, energies = np.zeros(27, np.float32), np.zeros(CELL_COUNT, np.float32)
    clip, half = np.float32(0.2), np.float32(0.5)
    for index in range(len(sums)):
        cells = sums[index]
        for cell in range(CELL_COUNT):
            energy = np.float32(0)
            for i in range(9):
                energy += (cells[cell, i] + cells[cell, i + 9]) ** 2
            energies[cell] = energy
        for start, (rows, columns) in ((0, GRIDS[0]), (128, GRIDS[1])):
            for cell in range(start, start + rows * columns):
                row, column = divmod(cell - start, columns)
                for i in range(18):
                    votes[i] = cells[cell, i]
                for i in range(9):
                    votes[18 + i] = votes[i] + votes[i + 9]
                value = values[index, cell]
                for block in range(4):
                    down = (min(max(row + block // 2 * 2 - 1, 0), rows - 1) - row) * columns
                    across = min(max(column + block % 2 * 2 - 1, 0), columns - 1) - column
                    energy = energies[cell] + energies[cell + across]
                    energy += energies[cell + down] + energies[cell + down + across]
                    scale = np.float32(1) / np.sqrt(energy + np.float32(1e-4))
                    total = np.float32(0)
                    for i in range(18):
                        clipped = min(votes[i] * scale, clip)
                        value[i] += half * clipped
                        total += clipped
                    for i in range(18, 27):
                        value[i] += half * min(votes[i] * scale, clip)
                    value[27 + block] = np.float32(0.2357) * total
    return values

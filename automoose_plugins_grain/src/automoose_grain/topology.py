"""Measuring a map of grain labels: sizes, the growth that each grain's shape calls for, and who became whom."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class GrainMap:
    """Grain numbers from 0, on a regular grid of cells."""

    labels: Labels
    spacing: tuple[float, ...]
    periodic: tuple[bool, ...]

    def volumes(self) -> Floats:
        return np.bincount(self.labels.ravel()) * float(np.prod(self.spacing))

    def curvature_flow(self) -> Floats:
        """Each grain's rate of change of area or volume, per unit of mobility times energy.

        In 2-D this is von Neumann and Mullins' (pi/3)(n - 6), in the form that also holds at walls and for grains that
        span the box: pi/3 for each corner, less the angle through which the outline turns. In 3-D it is MacPherson and
        Srolovitz's law, which is twice the integral of the same over parallel sections, averaged over their direction.
        """
        if self.labels.ndim == 2:
            return self._flow_in_sections(0, 1)
        # Three directions stand in for all. These weights are exact for spheres and for columns.
        facing = self.intercepts[:3] ** 2
        weights = (1 - facing / (facing.sum() or 1)) * self.spacing
        return np.sum([self._flow_in_sections(a, b) * weights[3 - a - b] for a, b in combinations(range(3), 2)], axis=0)

    def _flow_in_sections(self, first: int, second: int) -> Floats:
        squares = self._squares(first, second)
        a, b, c, d = squares
        # A boundary that runs straight through a square adds nothing.
        places = np.unravel_index(np.flatnonzero(((a != b) | (c != d)) & ((a != c) | (b != d))), a.shape)
        corners = np.stack([square[places] for square in squares])
        alike = (corners[:, None] == corners[None]).sum(axis=0, dtype=np.int8)
        # Over a square these add up to 6 or less if three grains meet in it, and otherwise to 8 or more.
        at_junction = alike.sum(axis=0, dtype=np.int8) < 8
        # A grain that holds one cell of a square turns left there, and one that holds three turns right.
        turns = np.array([0, 1, 0, -1 / 3])[alike]
        weights = np.pi / 3 * at_junction / alike - np.pi / 2 * turns
        return np.bincount(corners.ravel(), weights.ravel(), minlength=self._count).astype(float)

    @cached_property
    def intercepts(self) -> Floats:
        """Boundaries crossed per length of line, along each axis and each diagonal between two axes."""
        pairs = [(self._shifted({axis: 0}), self._shifted({axis: 1}), step) for axis, step in enumerate(self.spacing)]
        for first, second in combinations(range(self.labels.ndim), 2):
            a, b, c, d = self._squares(first, second)
            step = float(np.hypot(self.spacing[first], self.spacing[second]))
            pairs += [(a, d, step), (b, c, step)]
        return np.array([np.count_nonzero(one != other) / one.size / step for one, other, step in pairs])

    def _squares(self, first: int, second: int) -> list[Labels]:
        """The four cells of every 2 x 2 square in the plane of two axes."""
        return [self._shifted({first: i, second: j}) for i, j in product((0, 1), repeat=2)]

    def _shifted(self, by_axis: dict[int, int]) -> Labels:
        """Of every two cells that are neighbours along those axes, the first (0) or the second (1)."""
        parts = [slice(count) for count in self.labels.shape]
        for axis, shift in by_axis.items():
            parts[axis] = slice(1, None) if shift else slice(-1)
        return self._wrapped[*parts]

    @cached_property
    def _wrapped(self) -> Labels:
        """With the first layer again at the end of a periodic axis, and in as few bytes as will do."""
        compact = self.labels.astype(np.min_scalar_type(self._count))
        return np.pad(compact, [(0, int(wraps)) for wraps in self.periodic], mode="wrap")

    @cached_property
    def _count(self) -> int:
        return int(self.labels.max()) + 1


def ancestors(earlier: Labels, later: Labels) -> NDArray[np.intp]:
    """For each later grain, the earlier one that held most of its cells; -1 for a number that is not in use.

    Grains are matched by place, since not every solver keeps their numbers.
    """
    stride = int(earlier.max()) + 1
    before, after = earlier.ravel(), later.ravel()
    starts = np.flatnonzero(np.concatenate([[True], (before[1:] != before[:-1]) | (after[1:] != after[:-1])]))
    pairs, which = np.unique(after[starts].astype(np.int64) * stride + before[starts], return_inverse=True)
    by_overlap = pairs[np.argsort(np.bincount(which, np.diff(starts, append=before.size)), kind="stable")]
    found = np.full(later.max() + 1, -1)
    found[by_overlap // stride] = by_overlap % stride
    return found


def descendants(ancestors: NDArray[np.intp], later_volumes: Floats, earlier_count: int) -> NDArray[np.intp]:
    """For each earlier grain, the largest later one that came from it; -1 if it vanished."""
    by_size = np.argsort(later_volumes, kind="stable")
    by_size = by_size[ancestors[by_size] >= 0]
    found = np.full(earlier_count, -1)
    found[ancestors[by_size]] = by_size
    return found

"""Fields from an Exodus file, or from the series of them that an adaptive mesh gives."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from automoose.errors import BadOutput, suggest
from automoose_moose.engine.grid import Grid
from automoose_moose.results.lattice import Lattice

MAX_CELLS = 200_000_000


class Frames:
    """Each frame's fields on one regular `grid`, as fine as the finest element of any frame. Read only when asked.

    The file does not say which axes are `periodic`; give them to have them on `grid`.
    """

    def __init__(self, path: Path, periodic: Sequence[bool] | None = None) -> None:
        self.path, self._periodic = path, periodic
        self._lattice: tuple[Path, Lattice] | None = None
        self._places: list[tuple[Path, int]] = []
        times: list[float] = []
        for part in _series(path):
            with _opened(part) as file:
                _check_whole(file, part)
                times += file["time_whole"][:].tolist()
                self._places += [(part, step) for step in range(len(file["time_whole"]))]
                self.nodal, self.elemental = _names(file, "nod"), _names(file, "elem")
        if not times or not np.isfinite(times).all() or (np.diff(times) < 0).any():
            raise BadOutput(f"{path.name} has no frames, or their times go backwards")
        # An output that also runs on `final` repeats its last frame.
        places = dict(zip(times, self._places, strict=True))
        self.times, self._places = np.array(list(places)), list(places.values())

    def __len__(self) -> int:
        return len(self.times)

    @property
    def names(self) -> list[str]:
        return self.nodal + self.elemental

    @cached_property
    def grid(self) -> Grid:
        boxes = [_box(part) for part in dict(self._places)]
        lower, upper, _ = boxes[0]
        cells = tuple(np.max([box[2] for box in boxes], axis=0).tolist())
        if math.prod(cells) > MAX_CELLS:
            raise BadOutput(f"the mesh in {self.path.name} is too fine to hold on a regular grid")
        return Grid(lower, upper, cells, tuple(self._periodic or [False] * len(cells)))

    def field(self, name: str, index: int) -> np.ndarray:
        """At the centres of the grid's cells, indexed [x, y, z]."""
        if name in self.elemental:
            return self._read(name, index)
        return self.grid.corners().at_centres(self.nodes(name, index))

    def nodes(self, name: str, index: int) -> np.ndarray:
        """A nodal field at every corner of the grid's cells, which is sharper than `field`."""
        if name not in self.nodal:
            raise BadOutput(f"{self.path.name} has no nodal field '{name}'. {suggest(name, self.names or ['none'])}")
        return self._read(name, index)

    def _read(self, name: str, index: int) -> np.ndarray:
        (part, step), grid, is_nodal = self._places[index], self.grid, name not in self.elemental
        with _opened(part) as file:
            if is_nodal:
                values = file[f"vals_nod_var{self.nodal.index(name) + 1}"][step]
            else:
                stem = f"vals_elem_var{self.elemental.index(name) + 1}eb"
                values = np.concatenate([file[f"{stem}{block}"][step] for block in _blocks(file)])
            if not np.isfinite(values).all():
                raise BadOutput(f"{name} has NaN or infinity at time {self.times[index]:g} in {part.name}")
            if "grid_cells" in file.ncattrs():
                return values.reshape((grid.corners() if is_nodal else grid).shape).astype(float)
            if self._lattice is None or self._lattice[0] != part:
                self._lattice = part, Lattice(grid, *_mesh(file))
        if is_nodal:
            return self._lattice[1].from_nodes(values)
        # MOOSE averages grain numbers over each element, which leaves some as 2.9999999999999996.
        is_whole = np.allclose(values, np.rint(values), rtol=1e-13, atol=0)
        return self._lattice[1].from_elements(np.rint(values) if is_whole else values)


def _series(path: Path) -> list[Path]:
    if not path.is_file():
        raise BadOutput(f"{path.name} was not written")
    pattern = re.compile(re.escape(path.name) + r"-s(\d+)")
    later = {int(found[1]): part for part in path.parent.iterdir() if (found := pattern.fullmatch(part.name))}
    if missing := set(range(2, max(later, default=0))) - later.keys():
        raise BadOutput(f"{path.name}-s{min(missing):03d} is missing")
    return [path, *(later[number] for number in sorted(later))]


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import netCDF4

    try:
        with netCDF4.Dataset(path) as file:
            file.set_auto_maskandscale(False)
            yield file
    except (OSError, LookupError, RuntimeError) as error:
        raise BadOutput(f"{path.name} is not a whole Exodus file: {error}") from error


def _check_whole(file: Any, path: Path) -> None:
    # netCDF reads past the end of a file as zeros.
    needed = sum(variable.size * variable.dtype.itemsize for variable in file.variables.values())
    if file.data_model.startswith("NETCDF3") and path.stat().st_size < needed + _least_header(file):
        raise BadOutput(f"{path.name} is cut short")


def _least_header(file: Any) -> int:
    """The bytes that a classic netCDF header takes for its dimensions and variables."""
    variables = sum(32 + len(name) + 4 * variable.ndim for name, variable in file.variables.items())
    return variables + sum(8 + len(name) for name in file.dimensions)


def _names(file: Any, kind: str) -> list[str]:
    rows = file[f"name_{kind}_var"][:] if f"name_{kind}_var" in file.variables else []
    # MOOSE leaves whatever was in memory after the end of a name.
    return [row.tobytes().partition(b"\0")[0].decode(errors="replace") for row in rows]


def _blocks(file: Any) -> range:
    return range(1, len(file.dimensions["num_el_blk"]) + 1)


def _mesh(file: Any) -> tuple[np.ndarray, np.ndarray]:
    """The nodes' coordinates along the axes that the mesh extends in, and each element's corner nodes."""
    axes = [file[f"coord{axis}"][:] for axis in "xyz" if f"coord{axis}" in file.variables]
    coordinates = np.column_stack([axis for axis in axes if np.ptp(axis) > 0])
    corners = [file[f"connect{block}"][:, : 2 ** coordinates.shape[1]] - 1 for block in _blocks(file)]
    return coordinates, np.concatenate(corners)


def _box(path: Path) -> tuple[tuple[float, ...], tuple[float, ...], list[int]]:
    """A file's lower and upper corners, and how many of its smallest elements would fit between them."""
    with _opened(path) as file:
        if "grid_cells" in file.ncattrs():
            lower, upper, cells = map(np.atleast_1d, (file.grid_lower, file.grid_upper, file.grid_cells))
        else:
            coordinates, elements = _mesh(file)
            lower, upper = coordinates.min(axis=0), coordinates.max(axis=0)
            cells = np.rint((upper - lower) / np.ptp(coordinates[elements], axis=1).min(axis=0)).astype(int)
    return tuple(lower.tolist()), tuple(upper.tolist()), cells.tolist()

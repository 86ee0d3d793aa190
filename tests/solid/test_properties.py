"""Facts that hold for every linear structure, tried on real runs of beams, plates and two-dimensional parts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from automoose_solid.cost import dissect
from tests.solid.helpers import CLAMPED, answer, beam, load, output, plan, problem, rectangle, small, support

FEW = settings(max_examples=4)
FAMILIES = st.sampled_from(["beam", "plate", "plane_strain", "axisymmetric"])
UNITS = {
    "m": [("m", 1), ("mm", 1e-3), ("in", 0.0254), ("ft", 0.3048)],
    "N": [("N", 1), ("kN", 1e3), ("lbf", 4.4482216152605)],
    "Pa": [("Pa", 1), ("GPa", 1e9), ("ksi", 6894757.293168), ("N/mm**2", 1e6)],
}


def decades(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


def structure(family, size=1.0, force=100.0, modulus=2e11, write=lambda value, unit: value):
    def metres(value):
        return write(value * size, "m")

    part, held, pushed, direction = {
        "beam": (beam(metres(1), rectangle(metres(0.04), metres(0.06))), CLAMPED, "end", "y"),
        "plate": (
            {"type": "plate", "outline": rectangle(metres(1), metres(0.6)), "thickness": metres(0.02)},
            [support("simple", "edges")], "top", "z",
        ),
        "plane_strain": (
            {"type": family, "outline": rectangle(metres(1), metres(0.2)), "thickness": metres(0.1)},
            [support("fixed", "xmin")], "xmax", "y",
        ),
        "axisymmetric": (
            {"type": family, "outline": rectangle(metres(0.2), metres(1))}, [support("fixed", "ymin")], "ymax", "y",
        ),
    }[family]  # fmt: skip
    material = {"E": write(modulus, "Pa"), "nu": 0.3, "density": 7800.0}
    loads, mean = (
        load("force", pushed, write(force, "N"), direction),
        output("displacement", direction, pushed, over_region="mean"),
    )
    return problem(part, held, loads, mean, material=material, large_deformation=False, numerics={"refinement": 0.5})


@FEW
@given(FAMILIES, decades(-6, 6), st.sampled_from([1, -1]))
def test_displacement_is_linear_in_the_load(family, factor, sign):
    assert answer(structure(family, force=100 * sign * factor)) == pytest.approx(
        sign * factor * answer(structure(family)), rel=1e-4, abs=0
    )


@FEW
@given(FAMILIES, decades(-6, 3), decades(-5, 1))
def test_displacement_falls_with_size_and_with_modulus(family, size, stiffer):
    scaled = structure(family, size=size, force=100 * size**2, modulus=2e11 * stiffer)
    assert answer(scaled) == pytest.approx(answer(structure(family)) * size / stiffer, rel=1e-4, abs=0)


@FEW
@given(st.sampled_from(["beam", "plate"]), decades(-6, 3), decades(-5, 1))
def test_frequency_goes_as_the_wave_speed_over_the_size(family, size, stiffer):
    modes = {"loads": [], "outputs": output("frequency"), "steps": {"type": "frequency", "modes": 1}}
    scaled = structure(family, size=size, modulus=2e11 * stiffer) | modes
    assert answer(scaled) == pytest.approx(answer(structure(family) | modes) * stiffer**0.5 / size, rel=1e-4)


@FEW
@given(decades(-6, 3), decades(-5, 1), decades(-3, 9))
def test_buckling_load_goes_as_modulus_times_area_whatever_load_is_given(size, stiffer, force):
    def column(size, modulus, force):
        pushed = {"loads": load("force", "end", force, "-x"), "outputs": output("buckling_load")}
        return structure("beam", size=size, modulus=modulus) | pushed

    assert answer(column(size, 2e11 * stiffer, force)) == pytest.approx(
        answer(column(1, 2e11, 1.0)) * stiffer * size**2, rel=1e-4, abs=0
    )


@FEW
@given(FAMILIES, st.data())
def test_the_answer_does_not_depend_on_the_units(family, data):
    def in_any_unit(value, kind):
        unit, size = data.draw(st.sampled_from(UNITS[kind]))
        return f"{value / size:.15g} {unit}"

    assert answer(structure(family, write=in_any_unit)) == pytest.approx(answer(structure(family)), rel=1e-5, abs=0)


@pytest.mark.parametrize("family", ["beam", "plate"])
def test_the_same_spec_in_other_units_gives_the_same_deck(family):
    in_mm = structure(family, write=lambda value, kind: f"{value * 1000:.12g} mm" if kind == "m" else value)
    assert plan(small(in_mm)).input == plan(small(structure(family))).input is not None


def lattice(*counts):
    """The points and the eight-node cells of a box of unit cubes."""
    shape = np.add(counts, 1)
    numbers = np.arange(shape.prod()).reshape(shape)
    corners = [numbers[tuple(map(slice, at, np.add(at, counts)))].ravel() for at in np.ndindex(2, 2, 2)]
    return np.indices(shape).reshape(3, -1).T * 1.0, np.column_stack(corners)


@pytest.mark.parametrize(
    ("small", "large", "power"),
    [((64, 2, 2), (256, 2, 2), 1), ((32, 32, 1), (128, 128, 1), 1.5), ((16,) * 3, (32,) * 3, 2)],
)
def test_the_work_of_factorising_grows_as_theory_says_in_a_bar_a_plate_and_a_cube(small, large, power):
    growth = dissect(*lattice(*large))[1] / dissect(*lattice(*small))[1]
    assert np.log(growth) / np.log(np.prod(large) / np.prod(small)) == pytest.approx(power, abs=0.12)

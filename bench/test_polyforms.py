"""Enumerating polyforms, against the yardstick."""

import pytest

from fastpoly import count_polyforms, polyforms


@pytest.mark.parametrize(
    ("size", "lattice", "count"), [(14, "hex", 15796897), (20, "triangle", 14448984), (12, "cubic", 9371094)]
)
def test_count_free_polyforms(measure, size, lattice, count):
    case = f"count_polyforms({size}, {lattice!r})"
    assert measure(case, lambda: count_polyforms(size, lattice), max_y=8) == count


def test_count_fixed_polycubes(measure):
    case = "count_polyforms(13, 'cubic', 'fixed')"
    assert measure(case, lambda: count_polyforms(13, "cubic", "fixed"), max_y=1.3) == 3322769321


def test_list_free_polyhexes(measure):
    listed = measure("list(polyforms(10, 'hex'))", lambda: list(polyforms(10, "hex")))
    assert len(listed) == count_polyforms(10, "hex")

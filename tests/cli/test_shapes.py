"""`fastpoly polyforms`."""

import json
from xml.etree import ElementTree

import pytest

import fastpoly as fp
from fastpoly.cli import main
from fastpoly.cli.shapes import _Gallery
from fastpoly.shapes import lattice_named

FAMILIES = ["square", "hex", "triangle", "ball", "cubic", "hex-prism", "triangle-prism"]


@pytest.mark.parametrize("lattice", FAMILIES)
def test_listed_pictures_read_back(lattice, capsys, tmp_path):
    assert main(["polyforms", "4", "--lattice", lattice, "--output", str(tmp_path / "a.svg")]) == 0
    listed = [fp.Shape(line, lattice) for line in capsys.readouterr().out.split()]
    assert listed == list(fp.polyforms(4, lattice))
    assert len(ElementTree.parse(tmp_path / "a.svg").getroot()) > len(listed)


@pytest.mark.parametrize("lattice", FAMILIES)
def test_on_a_sheet_no_two_shapes_touch(lattice):
    shapes = list(fp.polyforms(4, lattice, "one-sided"))
    regions = {place[1:]: region for place, region in _Gallery(shapes)._drawing().cells()}
    assert len(regions) == 4 * len(shapes)
    neighbours = lattice_named(lattice).neighbours
    assert all(regions.get(other, own) == own for cell, own in regions.items() for other in neighbours(cell))


def test_counts_and_json(capsys):
    assert main(["polyominoes", "7", "--lattice", "hex", "--no-holes", "--count"]) == 0
    assert capsys.readouterr().out == "331\n"
    assert main(["polyforms", "2", "--lattice", "triangle", "--json"]) == 0
    [found] = json.loads(capsys.readouterr().out)["polyforms"]
    assert found == {"name": None, "piece": "^v", "cells": [[0, 0], [0, 1]]}

"""What users stored with a release opens whole. The samples are that release's own output."""

import ast
import io
import json
import pickle
import re
import shutil
from pathlib import Path

import pytest

import fastpoly as fp
from fastpoly import errors, fillomino
from tests.stored import samples
from tests.stored.models import digest, models_of

FIRST = Path(__file__).parent / "aa1358f"
SECOND = FIRST.parent / "6f5c320"
CHECKPOINTS = sorted(FIRST.parent.glob("*/*.checkpoint"))
OBJECTS = samples.objects()
METHODS = {
    FIRST: "bitset sparse scan merge redelmeier sweep frontier fillomino-path",
    SECOND: "bitset sparse scan merge redelmeier sweep frontier fillomino-path "
    "stages branches determinant halves strip polyforms signed",
}


def stored(path):
    return json.loads(path.read_text("utf-8"))


def facts(thing):
    """What a user can see of an object."""
    if isinstance(thing, fp.Tiling):
        solutions = set(thing.solutions(600))
        pieces = {placement.piece for solution in solutions for placement in solution.placements}
        return thing.board, str(thing), thing.count(), thing.count(up_to_symmetry=True), solutions, pieces
    if isinstance(thing, fp.ExactCover):
        return thing.options, thing.primary, thing.secondary, set(thing.solutions())
    if isinstance(thing, fp.Regions):
        names = "labels", "values", "sizes", "boxes", "centroids"
        return thing.count, [getattr(thing, name).tolist() for name in names]
    if isinstance(thing, fp.Sheet):
        return str(thing), thing.to_svg()
    if isinstance(thing, list):
        return list(map(facts, thing))
    if isinstance(thing, Exception):
        return type(thing), thing.args
    return type(thing), thing, repr(thing), str(thing)


@pytest.mark.parametrize("path", CHECKPOINTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_half_done_count_resumes_to_its_total(path, tmp_path):
    total = samples.COUNTS[path.stem](checkpoint=shutil.copy(path, tmp_path))
    assert json.loads(json.dumps(total)) == stored(path.parent / "totals.json")[path.stem]


@pytest.mark.parametrize("folder", METHODS, ids=lambda folder: folder.name)
def test_every_method_of_a_release_is_caught_half_done(folder):
    begun = set().union(*(samples.begun(path.read_bytes()) for path in folder.glob("*.checkpoint")))
    assert begun == {f"{name}-1" for name in METHODS[folder].split()}


def test_the_list_of_frozen_code_has_every_method_and_no_stale_path():
    root = FIRST.parents[2]
    listed = (root / "docs" / "checkpoint-format.md").read_text("utf-8").partition("## Frozen code")[2]
    assert [name for name in METHODS[SECOND].split() if f"`{name}-1`" not in listed] == []
    paths = re.findall(r"`([\w/]+\.p\w+)`", listed)
    assert paths and [path for path in paths if not (root / "src" / "fastpoly" / path).exists()] == []


@pytest.mark.parametrize("name", samples.TILINGS)
def test_models_are_numbered_as_format_1_expects(name):
    assert list(map(digest, models_of(samples.TILINGS[name]))) == stored(FIRST / "models.json")[name].split()


@pytest.mark.parametrize(
    ("release", "name"),
    [(folder.name, name) for folder in METHODS for name in stored(folder / "pickles.json")],
)
def test_a_pickle_loads_with_its_meaning(release, name):
    loaded = pickle.loads(ast.literal_eval(stored(FIRST.parent / release / "pickles.json")[name]))
    assert facts(loaded) == facts(OBJECTS[name])
    assert facts(pickle.loads(pickle.dumps(loaded))) == facts(loaded)
    if isinstance(loaded, samples.PROBLEMS):
        assert loaded.count() == stored(SECOND / "totals.json")[name]


class PublicOnly(pickle.Unpickler):
    PUBLIC = (
        {("fastpoly", name) for name in fp.__all__}
        | {("fastpoly.fillomino", name) for name in fillomino.__all__}
        | {("fastpoly.errors", name) for name in vars(errors) if name in fp.__all__}
    )

    def find_class(self, module, name):
        assert not module.startswith("fastpoly") or (module, name) in self.PUBLIC
        return super().find_class(module, name)


@pytest.mark.parametrize("name", OBJECTS)
def test_new_pickles_name_only_public_classes(name):
    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        loaded = PublicOnly(io.BytesIO(pickle.dumps(OBJECTS[name], protocol))).load()
    assert facts(loaded) == facts(OBJECTS[name])

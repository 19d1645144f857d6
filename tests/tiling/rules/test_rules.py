"""Known counts, symmetries, proofs, refusals and long counts of tilings with rules."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import pytest

import fastpoly as fp
from examples import fault_free, lits
from fastpoly import rules
from fastpoly.cover.count.listed import ListedJob
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.tiling.numbering import Numbering


def packing(rows, cols, pieces="I2:any", **board):
    return fp.Tiling(fp.rect(rows, cols, **board), pieces, gaps=True)


@pytest.mark.parametrize(("size", "classes"), [((6, 10), 563), ((5, 12), 325), ((4, 15), 238), ((3, 20), 2)])
def test_pentomino_rectangles_without_crossroads(size, classes):
    assert (
        fp.Tiling(fp.rect(*size), "pentominoes").where(rules.no_crossroads()).count(up_to_symmetry=True)
        == classes
    )


def test_fault_free_dominoes():
    lines = [fault_free.crossed(axis, line) for axis in (0, 1) for line in range(1, 10)]
    assert fp.Tiling(fp.rect(10, 10), "I2:any").where(*lines).count() == 1759280998


def test_independent_sets_of_a_grid_and_its_connected_ones():
    assert packing(8, 8, "O1:any").where(rules.apart()).count() == 660647962955
    assert packing(4, 4, "O1:any").where(rules.connected()).count() == 11506 + 1
    assert packing(8, 8, "O1:any").where(rules.apart(corners=True)).maximize().value == 16


def test_a_large_connected_tiling_needs_no_list():
    corners = rules.covered([(0, 0), (0, 19), (19, 0), (19, 19)], 4)
    squares = [rules.covered(product((y, y + 1), (x, x + 1)), (0, 3)) for y in range(19) for x in range(19)]
    tiling = packing(20, 20, "L4:any I4:any").where(corners, rules.connected(), *squares)
    assert fp.label(tiling.solve(timeout=100).to_array() > 0)[1] == 1


def test_the_symmetries_are_those_that_keep_the_set_of_rules():
    one = packing(3, 3, "O1:1")
    left, right = ([(y, x) for y in range(3)] for x in (0, 2))
    assert one.count(up_to_symmetry=True) == 3
    assert one.where(rules.covered(left, (0, 1))).count(up_to_symmetry=True) == 6
    assert (
        one.where(rules.covered(left, (0, 1)), rules.covered(right, (0, 1))).count(up_to_symmetry=True) == 4
    )
    assert (
        one.where(rules.total(lambda part: min(part.cells) == (0, 0), (0, 1))).count(up_to_symmetry=True) == 6
    )
    assert (
        packing(3, 3, "O1:1", wrap=(0, 1)).where(rules.covered(left, (0, 1))).count(up_to_symmetry=True) == 2
    )


def test_rotations_keep_mirror_images_apart():
    assert fp.Tiling(fp.rect(6, 10), "pentominoes").count(up_to_symmetry="rotations") == 2 * 2339
    assert fp.Tiling(fp.box(3, 3, 3), "soma").count(up_to_symmetry="rotations") == 480
    pinwheels = fp.Tiling(fp.rect(4, 4), "T4:4")
    assert len(list(pinwheels.solutions(up_to_symmetry="rotations"))) == 2
    assert pinwheels.is_unique(up_to_symmetry=True) and not pinwheels.is_unique(up_to_symmetry="rotations")
    with pytest.raises(fp.InputError, match="rotations"):
        pinwheels.count(up_to_symmetry="rotation")


@pytest.mark.parametrize("classes", [False, True, "rotations"])
@pytest.mark.parametrize(
    ("size", "pieces", "flip"),
    [((4, 5), "pentominoes:0-1", None), ((4, 4), "tetris:0-2", False), ((6, 6), "I2:any O4:any", None)],
)
def test_each_piece_set_has_the_count_of_its_own_problem(size, pieces, flip, classes):
    tiling = fp.Tiling(fp.rect(*size), pieces, flip=flip)
    sets = tiling.piece_sets(up_to_symmetry=classes)
    assert sets == {
        key: fp.Tiling(tiling.board, key, flip=flip).count(up_to_symmetry=classes) for key in sets
    }
    assert sets.keys() == tiling.piece_sets().keys() and sum(tiling.piece_sets().values()) == tiling.count()


@pytest.mark.parametrize(
    ("tiling", "words"),
    [
        (packing(3, 3).where(rules.covered([(0, 0)], 2)), "rules.covered([(0, 0)], 2) cannot hold"),
        (packing(3, 3).where(rules.total(lambda _: 2, 3)), "rules.total(..., 3) cannot hold"),
        (fp.Tiling(fp.rect(4, 4), "I2:any").where(rules.no_crossroads(), rules.apart()), "rules.apart()"),
        (fp.Tiling("##.##", "I2:2").where(rules.connected()), "rules.connected('covered') cannot hold"),
    ],
)
def test_why_not_names_the_rule(tiling, words):
    assert words in tiling.why_not() and "crossroads" not in tiling.why_not()
    assert tiling.solve() is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: packing(2, 2).where(rules.apart), "call it"),
        (lambda: packing(2, 2).where([rules.apart()]), r"put \*"),
        (lambda: rules.apart("yes"), "corners"),
        (lambda: rules.connected("shaded"), "'shaded'"),
        (lambda: rules.covered((0, 0), 1), "collection of cells"),
        (lambda: rules.covered([(0, 0)], (2, 1)), "rules.covered"),
        (
            lambda: packing(2, 2).where(rules.covered([(0, 0), (2, 0)], 1)),
            r"\(2, 0\), which is not on the board",
        ),
        (lambda: rules.total({}, 1), "function"),
        (lambda: packing(2, 2).where(rules.total(lambda _: -1, 1)), "rules.total.*at least 0"),
        (lambda: packing(2, 2).where(rules.total(lambda _: 0.5, 1)), "whole number"),
        (lambda: packing(2, 2, lattice="hex", pieces="#").where(rules.no_crossroads()), "no_crossroads.*hex"),
        (lambda: packing(2, 2).where(rules.connected()).to_cover(), "cannot hold rules.connected"),
        (lambda: packing(2, 2).where(rules.apart()).to_burrtools(), r"rules.apart"),
    ],
)
def test_a_bad_rule_is_refused_by_name(make, message):
    with pytest.raises(fp.InputError, match=message):
        make()


def test_a_weight_is_asked_for_only_once():
    asked = []
    tiling = packing(2, 3).where(rules.total(lambda part: asked.append(part) or 1, 2))
    assert pickle.loads(pickle.dumps(tiling.restrict([asked[0]]))).count() == 3
    assert asked == list(tiling.placements())


@pytest.mark.parametrize("classes", [False, True])
def test_a_listed_count_is_shared_out_and_resumed(classes, tmp_path):
    tiling = packing(4, 5, "I2:any V3:1").where(rules.connected("empty"), rules.covered([(1, 2), (2, 2)], 1))
    total = sum(1 for _ in tiling.solutions(up_to_symmetry=classes))
    assert tiling.count(up_to_symmetry=classes, workers=3) == total
    with ProcessPoolExecutor(2) as pool:
        assert tiling.count(up_to_symmetry=classes, executor=pool) == total

    def interrupt(progress):
        if (tmp_path / "c").exists():  # on a slow machine, a report comes while the placements are made
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tiling.count(up_to_symmetry=classes, checkpoint=tmp_path / "c", progress=interrupt)
    with pytest.raises(fp.InputError):
        tiling.where(rules.no_crossroads()).count(up_to_symmetry=classes, checkpoint=tmp_path / "c")
    assert tiling.count(up_to_symmetry=classes, checkpoint=tmp_path / "c") == total


def is_odd(cover):
    yield 40
    return sum(cover) % 2


@pytest.mark.parametrize("engine", ["cdcl", "bitset", "sparse"])
def test_a_listed_job_may_be_saved_or_split_at_any_step(engine):
    model = Numbering(packing(3, 3)._statement).model
    job, total, units = ListedJob(model, (), engine, lambda _: is_odd), 0, [()]
    while units:
        (counter := job.counter(0)).load(units.pop())
        for effort in 40, 1, 200:
            is_done = counter.run(effort)
        units += filter(None, [counter.split()])
        tally, rest = counter.save()
        total, units = total + tally, units + [rest] * (not is_done)
    assert total == sum(sum(cover) % 2 for cover in walker(model, "bitset").find(10**9, 999))


def test_an_optimum_with_a_lazy_rule_gives_its_best_at_the_timeout():
    tiling = packing(14, 14, "X5:any V3:any").where(rules.connected("empty"), rules.apart())
    best = tiling.maximize("cells", timeout=1.5)
    assert tiling.solution(best.solution) and best.value < best.bound and not best.proved


def test_the_lits_example_obeys_its_rules():
    shaded = lits.lits(lits.PUZZLE).solve().to_array() > 0
    assert fp.label(shaded)[1] == 1 and shaded.sum() == 4 * len(set(lits.PUZZLE) - {"/"})
    assert not (shaded[1:, 1:] & shaded[:-1, 1:] & shaded[1:, :-1] & shaded[:-1, :-1]).any()

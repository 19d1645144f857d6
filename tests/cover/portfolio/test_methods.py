"""Each method that looks for one solution of a cover, alone, against brute force."""

from itertools import accumulate, chain, combinations
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.layered.beam import Beam
from fastpoly.cover.kernels.layered.contacts import Contacts
from fastpoly.cover.kernels.local.partial import is_cover, loosened, remainder
from fastpoly.cover.kernels.local.perturbation import Perturbation
from fastpoly.cover.kernels.lp.residues import Residues, refutes_modulo
from fastpoly.cover.kernels.lp.scaling import refutes
from fastpoly.cover.kernels.matching.bipartite import BipartiteMatching
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.kernels.scan.stations import lay_out
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio.finders.backtracking import restarts
from fastpoly.cover.presolve import proofs
from fastpoly.cover.presolve.components import reduce
from fastpoly.cover.presolve.reductions import Presolver
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from tests.cover.kernels.test_engines import FEATURES, WHOLE, model_of, plain_model
from tests.reference import covers

SCANNED = [name for name, features in FEATURES.items() if "colored" not in features]


def problems(name, number=150):
    """Models with their solutions; both solvable and unsolvable ones come."""
    rng, verdicts = Random(name), set()
    for _ in range(number):
        cover = covers.random_cover(rng, **FEATURES[name])
        expected = covers.solutions(cover)
        verdicts.add(bool(expected))
        yield model_of(cover), expected
    assert verdicts == {True, False}


def agrees(found, expected):
    return found in expected if expected else found is None


def contacts_of(model):
    stations = next(filter(None, (lay_out(model, order) for order in discover_orders(model))), None)
    return stations and Contacts(stations)


@pytest.mark.parametrize("name", FEATURES)
def test_the_checker_accepts_just_the_solutions(name):
    for model, expected in problems(name, 60):
        subsets = [s for size in range(4) for s in combinations(range(model.n_options), size)]
        assert {s for s in [*subsets, *expected] if is_cover(model, s)} == set(expected)


@pytest.mark.parametrize("probing", [False, True])
@pytest.mark.parametrize("name", FEATURES)
def test_clause_learning(name, probing):
    for seed, (model, expected) in enumerate(problems(name)):
        learner = CoverLearner(model, seed % 3)
        learner.probe_in_order(list(range(model.n_options)))
        learner.set_probing(probing)
        while not (found := learner.find(3, 1)) and not learner.finished:
            pass
        assert agrees(found[0] if found else None, expected)


@pytest.mark.parametrize("name", FEATURES)
def test_clause_learning_loses_and_repeats_no_solution(name):
    for model, expected in problems(name):
        learner = CoverLearner(model)
        assert learner.run(WHOLE) and learner.tally == len(expected)


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("name", FEATURES)
def test_restarts(name, seed):
    for model, expected in problems(name, 60):
        assert agrees(run_through(restarts(model, seed), SearchControl()).solution, expected)


@pytest.mark.parametrize("name", FEATURES)
def test_striking_out_keeps_every_solution(name):
    struck = 0
    for model, expected in problems(name):
        presolver = run_through(reduce(model), SearchControl())
        assert set(presolver.live()).issuperset(option for solution in expected for option in solution)
        assert presolver.starved < 0 or not expected
        struck += presolver.struck
    assert struck > 20


@pytest.mark.parametrize("name", FEATURES)
def test_no_colouring_refutes_what_can_be_solved(name):
    rng, refuted = Random(0), 0
    for model, expected in problems(name):
        trials = [refutes(model, pack(rng.randint(-3, 3) for _ in range(model.n_items))) for _ in range(20)]
        is_found = run_through(proofs.Weighing(model).run(60), SearchControl())
        assert not (expected and (is_found or any(trials)))
        refuted += is_found
    assert refuted > 3


@pytest.mark.parametrize("name", FEATURES)
def test_no_modular_colouring_refutes_what_can_be_solved(name):
    rng, refuted = Random(0), 0
    for model, expected in problems(name):
        trials = [refutes_modulo(model, pack(rng.choices([0, 0, 1], k=model.n_items)), 2) for _ in range(20)]
        coloring = run_through(proofs.modular_coloring(model), SearchControl())
        assert not (expected and (coloring or any(trials)))
        refuted += coloring is not None
    assert refuted > 3


def exact_model(uses, options):
    """Each option is {item: how often it uses it}."""
    starts = accumulate(map(len, options), initial=0)
    marks = [times - 1 for option in options for times in option.values()]
    return Model(pack(uses), pack(uses), pack(starts), pack(chain.from_iterable(options)), pack(marks))


@pytest.mark.parametrize(("prime", "exponent"), [(2, 2), (2, 7), (3, 4), (5, 3), (7, 2)])
def test_a_modular_colouring_is_found_just_if_no_multiples_of_the_options_add_up(prime, exponent):
    rng, verdicts, modulus = Random(prime), [], prime**exponent
    for _ in range(60):
        times = [1, 2, 3, prime, prime * prime, 600 * prime]
        options = [{0: rng.choice(times), 1: rng.choice(times)}, {rng.randrange(2): rng.choice(times)}]
        uses = [
            rng.randint(0, min(sum(option.get(item, 0) for option in options), 2 * prime)) for item in (0, 1)
        ]
        sums = {(0, 0)}
        for option in options:
            steps = [(n * option.get(0, 0), n * option.get(1, 0)) for n in range(modulus)]
            sums = {((a + c) % modulus, (b + d) % modulus) for a, b in sums for c, d in steps}
        residues = Residues(model := exact_model(uses, options), prime, exponent)
        while not residues.run(1):
            pass
        verdicts.append((uses[0] % modulus, uses[1] % modulus) in sums)
        assert (residues.weights() is None) == verdicts[-1]
        assert verdicts[-1] or refutes_modulo(model, residues.weights(), modulus)
    assert 5 < sum(verdicts) < 55


def test_a_model_too_wide_for_a_modular_colouring_is_not_refuted():
    """The first has more free weights at once than there are lanes, and the second more items than rows."""
    rng, size = Random(3), 20_000
    orders = [rng.sample(range(size), size) for _ in range(4)]
    halves = [dict.fromkeys(order[side::2], 1) for order in orders for side in (0, 1)]
    singles = [{item: 1} for item in range(size)]
    for options in [*halves, *singles[::3]], [halves[0] | halves[1], *singles]:
        assert run_through(proofs.modular_coloring(exact_model([1] * size, options)), SearchControl()) is None


def test_parity_refutes_a_cover_that_no_search_could():
    """All the options have an even number of the items, of which there is an odd number."""
    rng = Random(2)
    options = [rng.sample(range(201), rng.choice([2, 4, 4])) for _ in range(3000)]
    assert fp.ExactCover(options).solve() is None and fp.ExactCover(options).count() == 0


@pytest.mark.parametrize("name", SCANNED)
def test_a_beam_that_never_cuts_finds_the_cheapest_solution(name, cpu_path):
    rng, scanned = Random(1), 0
    for model, expected in problems(name):
        if contacts := contacts_of(model):
            scanned += 1
            costs, limit = [rng.randrange(5) for _ in range(model.n_options)], rng.choice([4, 99])
            cheap = {s: cost for s in expected if (cost := sum(costs[option] for option in s)) <= limit}
            beam = Beam(
                contacts,
                pack(rng.randrange(-9, 9) for _ in costs),
                3,
                9999,
                1 << 24,
                costs=pack(costs),
                limit=limit,
                pace=5,
            )
            while not beam.run(7):
                pass
            assert (beam.has_cut, beam.solved) == (False, bool(cheap))
            assert not cheap or cheap[beam.options()] == beam.cost == min(cheap.values())
            narrow = Beam(contacts, b"", 1, 1, 1 << 24)
            narrow.run(WHOLE)
            assert narrow.options() in expected if narrow.solved else narrow.has_cut or not expected
    assert scanned > 50


def test_striking_out_on_items_with_many_options():
    options = [frozenset(cells) for _, cells in fp.Tiling(fp.rect(5, 6), "pentominoes:any").placements()]
    cells, live = sorted(frozenset.union(*options)), set(range(len(options)))
    while doomed := {
        one
        for cell in cells
        for users in [[options[other] for other in live if cell in options[other]]]
        for one in live
        if cell not in options[one] and all(options[one] & user for user in users)
    }:
        live -= doomed
    model = plain_model(len(cells), [sorted(map(cells.index, option)) for option in options])
    presolver = Presolver(model)
    assert presolver.run(WHOLE) and presolver.live() == sorted(live) and presolver.struck > 50


def strip(length):
    options = [[i, i + step] for i in range(length) for step in (1, 3, 7, 12) if i + step < length]
    return plain_model(length, options)


def test_a_long_beam_forgets_dead_ends_and_still_knows_its_way():
    model = strip(3000)
    beam = Beam(Contacts(lay_out(model, pack(range(3000)))), b"", 0, 300, 1 << 22)
    assert beam.run(WHOLE) and beam.solved and is_cover(model, beam.options())


def test_a_beam_that_runs_out_of_memory_proves_nothing():
    beam = Beam(Contacts(lay_out(strip(61), pack(range(61)))), b"", 0, 10**6, 20_000)
    assert beam.run(WHOLE) and (beam.out_of_memory, beam.has_cut, beam.solved) == (True, True, False)


@pytest.mark.parametrize("name", SCANNED)
def test_a_remainder_has_the_solutions_that_hold_the_kept_options(name):
    for model, expected in problems(name, 100):
        if expected and (contacts := contacts_of(model)):
            kept = loosened(contacts, expected[-1][1:], 1)
            rest, options, _ = remainder(model, kept)
            learner = CoverLearner(rest)
            assert learner.run(WHOLE) and learner.tally == sum(set(kept) <= set(s) for s in expected)
            assert set(kept) <= set(expected[-1]) <= {*kept, *options}


@pytest.mark.parametrize("name", FEATURES)
def test_perturbation_leads_from_solution_to_solution(name):
    for seed, (model, expected) in enumerate(problems(name)):
        if expected and model.n_items and not any(model.data[4]):
            perturbation = Perturbation(model, expected[0], seed)
            for _ in range(4):
                perturbation.patches = 3
                assert perturbation.run(WHOLE) and perturbation.options() in expected
                assert perturbation.kept == len(set(expected[0]).intersection(perturbation.options()))


def test_perturbation_reaches_every_solution_of_a_small_problem():
    options = list(combinations(range(6), 2))
    perturbation, seen = (
        Perturbation(plain_model(6, options), map(options.index, [(0, 1), (2, 3), (4, 5)]), 1),
        set(),
    )
    for _ in range(300):
        perturbation.patches = 1
        perturbation.run(WHOLE)
        seen.add(perturbation.options())
    assert len(seen) == 15
    for wrong in [0], [0, 1, 14], [0, 9, 15]:
        with pytest.raises(ValueError, match="no solution"):
            Perturbation(plain_model(6, options), wrong, 1)


def test_matchings():
    rng, verdicts = Random(2), []
    for seed in range(400):
        size = 2 * rng.randint(1, 4)
        pairs = [
            pair for pair in combinations(range(size), 2) if rng.random() < (0.6 if sum(pair) % 2 else 0.03)
        ]
        model = plain_model(size, pairs)
        if (matching := BipartiteMatching(model, seed % 2 * seed)).suits:
            while not matching.run(1):
                pass
            verdicts.append(matching.failed)
            assert matching.failed == (covers.count_by_first_item(size, pairs) == 0)
            assert matching.failed or is_cover(model, matching.options())
    assert 50 < sum(verdicts) < len(verdicts) - 50
    assert not BipartiteMatching(plain_model(3, [(0, 1), (1, 2), (0, 2)])).suits

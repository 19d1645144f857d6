"""Answers `solve`, `is_unique` or `forced` for an exact cover by CP-SAT or CaDiCaL, on one thread.

Each peer runs in a process of its own, with JSON in and out. A row is (low, high, its options).
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress

PEERS = {"CP-SAT": "ortools", "CaDiCaL": "pysat"}


def ask(peer, cover, verb, seconds):
    """The answer, or None if the peer gave up, and its CPU seconds. For `forced` it is the number of options."""
    users = defaultdict(list)
    for number, items in enumerate(cover.options.values()):
        for item in items:
            users[item].append(number)
    bounds = {**dict.fromkeys(cover.secondary, (0, 1)), **cover.primary}
    rows = [
        (low, len(users[item]) if high is None else high, users[item]) for item, (low, high) in bounds.items()
    ]
    task = json.dumps([peer, verb, len(cover.options), rows, seconds])
    done = subprocess.run([sys.executable, __file__], input=task, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def cp_sat(size, rows, deadline):
    """It yields once after its import, and then a function that gives a solution without all of some options."""
    from ortools.sat.python import cp_model

    yield
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(size)]
    for low, high, members in rows:
        own = [chosen[member] for member in members]
        if low == high == 1:
            model.add_exactly_one(own)
        else:
            model.add_linear_constraint(cp_model.LinearExpr.sum(own), low, high)

    def solve(not_all=None):
        if not_all is not None:
            model.add_bool_or([~chosen[option] for option in not_all])
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = max(deadline() - time.process_time(), 0)
        if (status := solver.solve(model)) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise TimeoutError
        return (
            {option for option in range(size) if solver.value(chosen[option])}
            if status == cp_model.OPTIMAL
            else None
        )

    yield solve


def cadical(size, rows, deadline):
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    yield
    top, solver = size, Cadical195()
    for low, high, members in rows:
        literals = [member + 1 for member in members]
        encoding = EncType.seqcounter if high == 1 else EncType.kmtotalizer
        for encode, bound in (CardEnc.atleast, low), (CardEnc.atmost, high):
            formula = encode(literals, min(bound, len(literals)), top_id=top, encoding=encoding)
            top = max(top, formula.nv)
            solver.append_formula(formula.clauses)

    def solve(not_all=None):
        if not_all is not None:
            solver.add_clause([-1 - option for option in not_all])
        while time.process_time() < deadline():
            solver.conf_budget(2000)
            if (verdict := solver.solve_limited()) is not None:
                return (
                    {literal - 1 for literal in solver.get_model()[:size] if literal > 0} if verdict else None
                )
        raise TimeoutError

    yield solve


def answer(solve, verb):
    if (shared := solve()) is None or verb == "solve":
        return shared is not None
    if verb == "is_unique":
        return solve(shared) is None
    while shared and (other := solve(shared)) is not None:
        shared &= other
    return len(shared)


if __name__ == "__main__":
    peer, verb, size, rows, seconds = json.load(sys.stdin)
    stages = {"CP-SAT": cp_sat, "CaDiCaL": cadical}[peer](size, rows, lambda: started + seconds)
    next(stages)  # its import is not timed
    started, result = time.process_time(), None
    with suppress(TimeoutError):
        result = answer(next(stages), verb)
    print(json.dumps([result, time.process_time() - started]))

"""Decides one exact cover by CP-SAT or CaDiCaL, on one thread. JSON in, and out the verdict and CPU seconds.

A row is (low, high, its options). The verdict is null if the peer gave up.
"""

import json
import sys
import time


def cp_sat(size, rows, seconds):
    from ortools.sat.python import cp_model

    started, model, solver = time.process_time(), cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(size)]
    for low, high, members in rows:
        own = [chosen[member] for member in members]
        if low == high == 1:
            model.add_exactly_one(own)
        else:
            model.add_linear_constraint(cp_model.LinearExpr.sum(own), low, high)
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    verdicts = {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}
    return verdicts.get(solver.solve(model)), time.process_time() - started


def cadical(size, rows, seconds):
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    started, top, verdict = time.process_time(), size, None
    with Cadical195() as solver:
        for low, high, members in rows:
            literals = [member + 1 for member in members]
            encoding = EncType.seqcounter if high == 1 else EncType.kmtotalizer
            for encode, bound in (CardEnc.atleast, low), (CardEnc.atmost, high):
                formula = encode(literals, min(bound, len(literals)), top_id=top, encoding=encoding)
                top = max(top, formula.nv)
                solver.append_formula(formula.clauses)
        while verdict is None and time.process_time() - started < seconds:
            solver.conf_budget(2000)
            verdict = solver.solve_limited()
    return verdict, time.process_time() - started


if __name__ == "__main__":
    peer, *task = json.load(sys.stdin)
    print(json.dumps({"CP-SAT": cp_sat, "CaDiCaL": cadical}[peer](*task)))

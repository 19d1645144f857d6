"""Solves one 0-1 program by CP-SAT or HiGHS, on one thread. JSON in, and out the optimum (or null) and CPU seconds.

Each variable counts 1. A row is (low, high or null, its variables).
"""

import json
import sys
import time


def cp_sat(size, rows, greatest, seconds):
    from ortools.sat.python import cp_model

    started, model, solver = time.process_time(), cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(size)]
    for low, high, members in rows:
        total = cp_model.LinearExpr.sum([chosen[member] for member in members])
        model.add_linear_constraint(total, low, size if high is None else high)
    (model.maximize if greatest else model.minimize)(cp_model.LinearExpr.sum(chosen))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    solver.parameters.linearization_level = 2  # otherwise one worker leaves these rows out of its relaxation
    proved = solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value) if proved else None, time.process_time() - started


def highs(size, rows, greatest, seconds):
    import highspy

    started, solver = time.process_time(), highspy.Highs()
    for name, value in {"output_flag": False, "threads": 1, "time_limit": float(seconds)}.items():
        solver.setOptionValue(name, value)
    columns = list(range(size))
    solver.addVars(size, [0] * size, [1] * size)
    solver.changeColsIntegrality(size, columns, [highspy.HighsVarType.kInteger] * size)
    solver.changeColsCost(size, columns, [-1 if greatest else 1] * size)
    for low, high, members in rows:
        solver.addRow(low, size if high is None else high, len(members), members, [1] * len(members))
    solver.run()
    proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return abs(round(solver.getObjectiveValue())) if proved else None, time.process_time() - started


if __name__ == "__main__":
    peer, *task = json.load(sys.stdin)
    print(json.dumps({"CP-SAT": cp_sat, "HiGHS": highs}[peer](*task)))

"""Solves one 0-1 program by CP-SAT or HiGHS, on one thread. JSON in, and out the optimum (or null) and CPU seconds.

A row is (low, high or null, its variables). `ask` runs this file in a process of its own, since the two packages
cannot be loaded together.
"""

import json
import subprocess
import sys
import time

PEERS = {"CP-SAT": "ortools", "HiGHS": "highspy"}


def _worth(objective, label):
    return objective.get(label, objective.get(getattr(label, "piece", None), 0))


def ask(peer, problem, objective, greatest, seconds):
    """The optimum of a Tiling or an ExactCover, or None without a proof in time; and the peer's CPU seconds."""
    cover = problem.to_cover() if hasattr(problem, "to_cover") else problem
    bounds = cover.primary | dict.fromkeys(cover.secondary, (0, 1))
    users = {item: [] for item in bounds}
    for option, items in enumerate(cover.options.values()):
        for item in items:
            users[item].append(option)
    rows = [(*bounds[item], users[item]) for item in bounds]
    costs = [1 if objective is None else _worth(objective, label) for label in cover.options]
    task = json.dumps([peer, costs, rows, greatest, seconds])
    return json.loads(subprocess.check_output([sys.executable, "-P", __file__], input=task.encode()))


def cp_sat(costs, rows, greatest, seconds):
    from ortools.sat.python import cp_model

    size = len(costs)
    started, model, solver = time.process_time(), cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(size)]
    for low, high, members in rows:
        total = cp_model.LinearExpr.sum([chosen[member] for member in members])
        model.add_linear_constraint(total, low, size if high is None else high)
    (model.maximize if greatest else model.minimize)(cp_model.LinearExpr.weighted_sum(chosen, costs))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    solver.parameters.linearization_level = 2  # otherwise one worker leaves these rows out of its relaxation
    proved = solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value) if proved else None, time.process_time() - started


def highs(costs, rows, greatest, seconds):
    import highspy

    started, solver, size = time.process_time(), highspy.Highs(), len(costs)
    for name, value in {
        "output_flag": False,
        "threads": 1,
        "time_limit": float(seconds),
        "mip_rel_gap": 0.0,
    }.items():
        solver.setOptionValue(name, value)
    columns, sign = list(range(size)), -1 if greatest else 1
    solver.addVars(size, [0] * size, [1] * size)
    solver.changeColsIntegrality(size, columns, [highspy.HighsVarType.kInteger] * size)
    solver.changeColsCost(size, columns, [sign * cost for cost in costs])
    for low, high, members in rows:
        solver.addRow(low, size if high is None else high, len(members), members, [1] * len(members))
    solver.run()
    proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return sign * round(solver.getObjectiveValue()) if proved else None, time.process_time() - started


if __name__ == "__main__":
    peer, *task = json.load(sys.stdin)
    print(json.dumps({"CP-SAT": cp_sat, "HiGHS": highs}[peer](*task)))

"""Switches each method off in turn, and lists the cases that then take three times as long: python -m bench.ablation

The cases are the named ones of the benchmarks, and the seeded families. Times are CPU seconds.
"""

import argparse
from collections import defaultdict
from functools import partial

from bench import finding_families, optima_families, test_finding, test_questions
from bench.finding_sweep import answer, timed
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.method import Role, switched_off
from fastpoly.tiling.finding import table as tiling_table

FACTOR = 3
LEAST_SECONDS = 0.01  # a smaller difference is noise
ROLES = {"solve": Role.FIND, "is_unique": Role.FIND | Role.LIST, "forced": Role.FIND | Role.BACKBONE}


def proved(problem, objective, greatest, **keywords):
    return (problem.maximize if greatest else problem.minimize)(objective, **keywords).proved or None


def cases(seeds):
    """The name, the roles that it uses, and the call."""
    for name, (make, *_) in test_finding.CASES.items():
        yield name, Role.FIND, partial(answer, make(), "solve")
    for name, (verb, make) in finding_families.CASES.items():
        for seed in seeds:
            yield f"{name}, seed {seed}", ROLES[verb], partial(answer, make(seed), verb)
    for name in "Y5 on 30x30", "L4 on 104x104", "Y5 in 5x5x5":
        make = test_finding.CASES[name][0]
        yield f"{name}, with a seed", Role.FIND, partial(make().solve, seed=1)
        yield (
            f"{name}, five tilings",
            Role.LIST,
            lambda make=make, **keywords: list(make().solutions(5, **keywords)),
        )
    for name, (make, greatest, *_) in test_questions.OPTIMA.items():
        yield name, Role.OPTIMIZE, partial(proved, make(), None, greatest)
    for name, make in optima_families.CASES.items():
        for seed in seeds:
            yield f"{name}, seed {seed}", Role.OPTIMIZE, partial(proved, *make(seed=seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", help="only these rows of the tables")
    parser.add_argument("--role", choices=[role.name for role in Role], nargs="*")
    parser.add_argument("--seconds", type=float, default=0.7, help="a case that takes longer is left out")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    rows = [
        row for row in (*table.TABLE, *tiling_table.TABLE) if row.name in (arguments.methods or [row.name])
    ]
    slower, faster = defaultdict(list), defaultdict(list)
    for name, roles, call in cases(range(1, 1 + arguments.seeds)):
        if arguments.role and not any(Role[role] in roles for role in arguments.role):
            continue
        result, usual = timed(call, arguments.seconds)
        usual = usual if result is None else min(usual, timed(call, arguments.seconds)[1])
        for method in (
            dict.fromkeys(row.name for row in rows if row.role & roles) if result is not None else ()
        ):
            limit, key = FACTOR * usual + LEAST_SECONDS, (method, roles is Role.OPTIMIZE)
            with switched_off(method):
                seconds = timed(call, limit)[1]
            slower[key] += [name] * (seconds >= limit)
            faster[key] += [name] * (FACTOR * seconds + LEAST_SECONDS < usual)
    for (method, is_optimum), names in slower.items():
        print(
            f"{method}{', for optima' * is_optimum}: wins {len(names)}, costs {len(faster[method, is_optimum])}"
        )
        print(
            *(f"  + {name}\n" for name in names),
            *(f"  - {name}\n" for name in faster[method, is_optimum]),
            sep="",
            end="",
        )


if __name__ == "__main__":
    main()

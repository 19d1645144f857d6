"""Sweeps the families of optima beside CP-SAT and HiGHS, and names the worst ratio: python -m bench.optima_sweep

Each solver has one thread, and times are CPU seconds. A peer's limit goes by the clock, so use a quiet machine.
"""

import argparse
import time
from importlib.util import find_spec
from statistics import geometric_mean

import fastpoly as fp
from bench.optima_families import CASES
from bench.optimizers import PEERS, ask
from fastpoly.cover.portfolio.method import switched_off


def ours(problem, objective, greatest, seconds):
    started = time.process_time()

    def stop(_):
        if time.process_time() - started > seconds:
            raise fp.SearchTimeout

    best = (problem.maximize if greatest else problem.minimize)(objective, progress=stop)
    return best, time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names hold one of these")
    parser.add_argument("--seconds", type=float, default=2, help="the limit for each solver")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without", nargs="*", default=[], help="rows of the table of methods to switch off")
    arguments, ratios = parser.parse_args(), {}
    peers = [peer for peer, package in PEERS.items() if find_spec(package)]
    for name, make in CASES.items():
        if arguments.words and not any(word in name for word in arguments.words):
            continue
        case = make(seed=arguments.seed)
        with switched_off(*arguments.without):
            best, seconds = ours(*case, arguments.seconds)
        line = f"{name:34} {seconds:6.3f}{'' if best.proved else ', gave up'}"
        answers = {peer: ask(peer, *case, arguments.seconds) for peer in peers}
        for peer, (value, spent) in answers.items():
            assert value is None or (value - best.value) * (value - best.bound) <= 0, (name, value, best[1:])
            line += f"   {peer} {spent:6.3f}{', gave up' if value is None else ''}"
        proofs = [spent for value, spent in answers.values() if value is not None]
        if proofs or (answers and best.proved):
            ratios[name] = min(proofs or [spent for _, spent in answers.values()]) / seconds
            line += f"   {ratios[name]:.2f}x"
        print(line, flush=True)
    if ratios:
        worst = min(ratios, key=ratios.get)
        mean = geometric_mean(ratios.values())
        print(
            f"speed-up on the faster peer: geometric mean {mean:.1f}x; worst {ratios[worst]:.2f}x, on {worst}"
        )


if __name__ == "__main__":
    main()

"""Sweeps the families for finding beside CP-SAT and CaDiCaL, and names the worst ratio: python -m bench.finding_sweep

Each solver has one thread, and times are CPU seconds. A peer that gives up counts with its limit.
"""

import argparse
import time
from functools import partial
from importlib.util import find_spec
from statistics import geometric_mean

import fastpoly as fp
from bench.deciders import PEERS, ask
from bench.finding_families import CASES


def timed(call, seconds):
    """The result, or None at the limit, and the CPU seconds."""
    started = time.process_time()

    def stop(_):
        if time.process_time() - started > seconds:
            raise fp.SearchTimeout

    try:
        return call(progress=stop), time.process_time() - started
    except (fp.SearchTimeout, fp.LimitError):
        return None, seconds


def answer(problem, verb, **keywords):
    result = getattr(problem, verb)(**keywords)
    return result if verb == "is_unique" else result is not None if verb == "solve" else len(result)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names hold one of these")
    parser.add_argument("--seconds", type=float, default=2, help="the limit for each solver")
    parser.add_argument("--seeds", type=int, default=2)
    arguments, ratios = parser.parse_args(), {}
    peers = [peer for peer, package in PEERS.items() if find_spec(package)]
    for name, (verb, make) in CASES.items():
        for seed in (
            range(1, 1 + arguments.seeds)
            if not arguments.words or any(w in name for w in arguments.words)
            else ()
        ):
            problem = make(seed)
            ours, seconds = timed(partial(answer, problem, verb), arguments.seconds)
            line = f"{name:34} {seed} {seconds:6.3f}{', gave up' if ours is None else ''}"
            cover = problem if isinstance(problem, fp.ExactCover) else problem.to_cover()
            answers = {peer: ask(peer, cover, verb, arguments.seconds) for peer in peers}
            for peer, (theirs, spent) in answers.items():
                assert None in (ours, theirs) or ours == theirs, (name, seed, ours, theirs)
                line += f"   {peer} {spent:6.3f}{', gave up' if theirs is None else ''}"
            if answers:
                spent = min(
                    arguments.seconds if theirs is None else spent for theirs, spent in answers.values()
                )
                ratios[f"{name}, seed {seed}"] = ratio = spent / seconds
                line += f"   {ratio:.2f}x"
            print(line, flush=True)
    if ratios:
        worst, mean = min(ratios, key=ratios.get), geometric_mean(ratios.values())
        print(
            f"speed-up on the faster peer: geometric mean {mean:.1f}x; worst {ratios[worst]:.2f}x, on {worst}"
        )


if __name__ == "__main__":
    main()

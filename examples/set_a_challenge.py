"""For a designer: give away pieces of a pentomino tiling, the most telling first, until the rest is forced.

Run it as: python examples/set_a_challenge.py SEED
"""

import sys

import fastpoly as fp


def main(seed: str = "1") -> None:
    challenge = fp.Tiling(fp.rect(4, 15), "pentominoes")
    [answer] = challenge.sample(1, seed=int(seed))
    while not challenge.is_unique():
        frequencies = challenge.frequencies()
        challenge = challenge.restrict(require=[min(answer.placements, key=frequencies.__getitem__)])
    print(challenge)
    print("pieces that are now forced:", len(challenge.forced() or ()))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""For a game: rooms cut into tetrominoes, every cut as likely as any other, and the same for the same seed.

Run it as: python examples/random_levels.py SEED
"""

import sys

import fastpoly as fp

ROOM = "..####../########/########/########/..####.."


def main(seed: str = "1") -> None:
    tiling = fp.Tiling(ROOM, "tetrominoes:any")
    for level in tiling.sample(3, seed=int(seed)):
        print(level.to_position(), end="\n\n")
    print(f"3 of {tiling.count():,} levels")


if __name__ == "__main__":
    main(*sys.argv[1:])

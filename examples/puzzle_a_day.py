"""A-Puzzle-A-Day: cover a calendar with eight pieces, leaving one month and one day open.

Run it as: python examples/puzzle_a_day.py 10-06, or without a date for today's.
"""

import sys
from datetime import date

import fastpoly as fp

CALENDAR = fp.Board("######./######./#######/#######/#######/#######/###....")
PIECES = "###/### U5 V5 Z5 L5 N5 Y5 P5"


def puzzle(month: int, day: int) -> fp.Tiling:
    cells = list(CALENDAR)  # in reading order: the 12 months, then the 31 days
    return fp.Tiling(CALENDAR - [cells[month - 1], cells[12 + day - 1]], PIECES)


def main(month_and_day: str = "") -> None:
    day = date.fromisoformat(f"2000-{month_and_day}") if month_and_day else date.today()  # 2000 had a Feb 29
    tiling = puzzle(day.month, day.day)
    print(tiling.solve())
    print(f"{day:%b} {day.day} has {tiling.count()} solutions")


if __name__ == "__main__":
    main(*sys.argv[1:])

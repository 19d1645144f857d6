"""The deductions that define the difficulties, as docs/fillomino.md words them."""

from itertools import product

from tests.reference.fillomino_solver import neighbours

LARGER = 10  # the candidate that stands for 10 or more


class Contradiction(Exception):
    pass


class Sheet:
    """The candidates of each cell, and for each marked edge whether it is a join (True) or a wall."""

    def __init__(self, clues):
        self.clues = clues
        cells = list(product(range(len(clues)), range(len(clues[0]))))
        self.around = {cell: neighbours(clues, cell) for cell in cells}
        every = frozenset(range(1, min(len(cells), LARGER) + 1))
        self.candidates = {(r, c): frozenset({clues[r][c]}) if clues[r][c] else every for r, c in cells}
        self.edges = {}

    def copy(self):
        sheet = Sheet(self.clues)
        sheet.candidates, sheet.edges = dict(self.candidates), dict(self.edges)
        return sheet

    def keep(self, cell, numbers):
        self.candidates[cell] &= frozenset(numbers)
        if not self.candidates[cell]:
            raise Contradiction

    def strike(self, cell, number):
        self.keep(cell, self.candidates[cell] - {number})

    def edge(self, a, b):
        return self.edges.get(frozenset((a, b)))

    def mark(self, a, b, join):
        if self.edges.setdefault(frozenset((a, b)), join) != join:
            raise Contradiction

    def number(self, cell):
        return min(self.candidates[cell]) if len(self.candidates[cell]) == 1 else None

    def flood(self, cell, passable):
        found = [cell]
        for a in found:
            found += [b for b in self.around[a] if b not in found and passable(a, b)]
        return set(found)

    def fragment(self, cell):
        return self.flood(cell, self.edge)

    def exits(self, fragment):
        pairs = [(a, b) for a in fragment for b in self.around[a] if b not in fragment]
        return [(a, b) for a, b in pairs if self.edge(a, b) is None]

    def room(self, cell, number, without=None):
        def passable(a, b):
            return b != without and number in self.candidates[b] and self.edge(a, b) is not False

        return self.flood(cell, passable)


def same_or_different(sheet, cell):
    number = sheet.number(cell)
    for other in sheet.around[cell]:
        if sheet.edge(cell, other):
            sheet.keep(other, sheet.candidates[cell])
        elif number and number not in sheet.candidates[other]:
            sheet.mark(cell, other, False)
        elif number and number < LARGER and sheet.edge(cell, other) is False:
            sheet.strike(other, number)
        elif number and number < LARGER and sheet.number(other) == number:
            sheet.mark(cell, other, True)


def no_loose_end(sheet, cell):
    fragment = sheet.fragment(cell)
    for other in fragment.intersection(sheet.around[cell]):
        sheet.mark(cell, other, True)
    r, c = cell
    ring = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]
    if ring[2] in sheet.around:
        pairs = [(ring[i - 1], ring[i]) for i in range(4)]
        marks = [sheet.edge(*pair) for pair in pairs]
        if marks.count(True) == 2 and marks.count(False) == 1:
            sheet.mark(*pairs[marks.index(None)], False)


def full_region(sheet, cell):
    fragment = sheet.fragment(cell)
    if sheet.number(cell) == len(fragment) < LARGER:
        for pair in sheet.exits(fragment):
            sheet.mark(*pair, False)


def overflow(sheet, cell):
    for number in sheet.candidates[cell] - {LARGER}:
        equal = [other for other in sheet.around[cell] if sheet.number(other) == number]
        if len(sheet.fragment(cell).union(*map(sheet.fragment, equal))) > number:
            sheet.strike(cell, number)


def enclosed(sheet, cell):
    fragment = sheet.fragment(cell)
    if not sheet.exits(fragment):
        sheet.keep(cell, {min(len(fragment), LARGER)})


def only_exit(sheet, cell):
    fragment = sheet.fragment(cell)
    exits, number = sheet.exits(fragment), sheet.number(cell)
    if min(len(fragment), LARGER) not in sheet.candidates[cell]:
        if len(exits) == 1:
            sheet.mark(*exits[0], True)
        elif number and number < LARGER and len({b for _, b in exits}) == 1:
            sheet.keep(exits[0][1], {number})


def no_room(sheet, cell):
    for number in sheet.candidates[cell]:
        if len(sheet.room(cell, number)) < number:
            sheet.strike(cell, number)


def bottleneck(sheet, cell):
    number = sheet.number(cell)
    if number and len(sheet.fragment(cell)) < number:
        for other in sheet.room(cell, number) - {cell}:
            if len(sheet.room(cell, number, without=other)) < number:
                sheet.keep(other, {number})


def trial(sheet, cell):
    for number in sheet.candidates[cell] if sheet.number(cell) is None else ():
        attempt = sheet.copy()
        try:
            attempt.keep(cell, {number})
            apply(attempt, EASY)
        except Contradiction:
            sheet.strike(cell, number)


EASY = [same_or_different, no_loose_end, full_region, overflow, enclosed, only_exit]
MEDIUM = [*EASY, no_room, bottleneck]
HARD = [*MEDIUM, trial]


def apply(sheet, deductions):
    """Use the deductions until none adds anything, always going back to the first."""
    index = 0
    while index < len(deductions):
        before = dict(sheet.candidates), len(sheet.edges)
        for cell in sheet.around:
            deductions[index](sheet, cell)
        index = index + 1 if (sheet.candidates, len(sheet.edges)) == before else 0


def finishes(clues, deductions):
    sheet = Sheet(clues)
    apply(sheet, deductions)
    return all(
        sheet.number(a) and sheet.edge(a, b) is not None for a in sheet.around for b in sheet.around[a]
    )


def difficulty(clues):
    """The name of the weakest set that finishes the puzzle, or None."""
    sets = {"easy": EASY, "medium": MEDIUM, "hard": HARD}
    return next((name for name, deductions in sets.items() if finishes(clues, deductions)), None)

"""What the subsolvers of a listing, or of a backbone, work on together. They run on one thread."""

from collections.abc import Iterable, Sequence

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.search import Finder


class Goal:
    def __init__(self, latest: Cover | None, opener: Walker | None = None) -> None:
        self.latest = latest  # the solution that was found last
        self.opener = opener  # a backtracking search that is under way
        self.yields: dict[
            Finder[Cover], float
        ] = {}  # of each complete search that has found some: solutions a step
        self.steps = 0.0  # of all the complete searches

    def offer(self, covers: Iterable[Cover]) -> bool:
        """Take in some solutions. True if they bring news."""
        raise NotImplementedError


class Enumeration(Goal):
    """The solutions that are known."""

    def __init__(self, known: Sequence[Cover], opener: Walker | None) -> None:
        super().__init__(known[-1] if known else None, opener)
        self.listed = set(known)
        self.fresh: list[Cover] = []  # those that the caller has not had yet
        self.total: int | None = None  # once a count has given it

    @property
    def is_reached(self) -> bool:
        return len(self.listed) == self.total

    @property
    def leader(self) -> Finder[Cover] | None:
        """The complete search that finds solutions fastest."""
        return max(self.yields, key=self.yields.__getitem__, default=None)

    def offer(self, covers: Iterable[Cover]) -> bool:
        if fresh := [cover for cover in covers if cover not in self.listed]:
            self.listed.update(fresh)
            self.fresh += fresh
            self.latest = fresh[-1]
        return bool(fresh)


class Backbone(Goal):
    """The options that all known solutions share: those proved to be in every solution, and the candidates."""

    def __init__(self, known: Cover, candidates: Iterable[int]) -> None:
        super().__init__(known)
        self.candidates = set(candidates)
        self.proved: list[int] = []

    @property
    def is_reached(self) -> bool:
        return not self.candidates

    def offer(self, covers: Iterable[Cover]) -> bool:
        before = len(self.candidates)
        for cover in covers:
            self.candidates.intersection_update(cover)
            self.latest = cover
        return len(self.candidates) < before

    def prove(self, options: Iterable[int]) -> None:
        proved = self.candidates.intersection(options)
        self.proved += proved
        self.candidates -= proved

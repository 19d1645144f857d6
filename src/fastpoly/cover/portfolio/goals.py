"""What the subsolvers of a listing, or of a backbone, work on together. They run on one thread."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.search import Finder


class Enumeration:
    """The solutions that are known, of which there is at least one."""

    def __init__(self, known: Sequence[Cover], opener: Walker | None) -> None:
        self.listed, self.latest = set(known), known[-1]
        self.fresh: list[Cover] = []  # those that the caller has not had yet
        self.total: int | None = None  # once a count has given it
        self.opener = opener  # a backtracking search that is under way
        self.leader: Finder[Cover] | None = None  # the complete search that last found a fresh one
        self.steps = 0.0  # of all the complete searches

    @property
    def is_reached(self) -> bool:
        return len(self.listed) == self.total

    def offer(self, covers: Iterable[Cover], finder: Finder[Cover] | None = None) -> bool:
        """True if some of these solutions are new."""
        fresh = [cover for cover in covers if cover not in self.listed]
        if fresh:
            self.listed.update(fresh)
            self.fresh += fresh
            self.latest, self.leader = fresh[-1], finder or self.leader
        return bool(fresh)


class Backbone:
    """The options that all known solutions share: those proved to be in every solution, and the candidates."""

    opener, steps = None, 0.0

    def __init__(self, known: Cover, candidates: Iterable[int]) -> None:
        self.latest, self.candidates = known, set(candidates)
        self.proved: list[int] = []

    @property
    def is_reached(self) -> bool:
        return not self.candidates

    def offer(self, covers: Iterable[Cover], finder: Finder[Cover] | None = None) -> bool:
        """True if these solutions rule out some candidates."""
        before = len(self.candidates)
        for self.latest in covers:
            self.candidates.intersection_update(self.latest)
        return len(self.candidates) < before

    def prove(self, options: Iterable[int]) -> None:
        proved = self.candidates.intersection(options)
        self.proved += proved
        self.candidates -= proved


Goal: TypeAlias = Enumeration | Backbone

"""Same-run ratios: each case against the yardstick, its fastest peer and its target."""

from dataclasses import dataclass, field
from statistics import geometric_mean


@dataclass
class Case:
    seconds: float | None = None
    peers: dict[str, float] = field(default_factory=dict)
    max_y: float | None = None
    faster: float | None = None
    mean: tuple[str, float] | None = None

    def speed_up(self) -> float | None:
        return min(self.peers.values()) / self.seconds if self.peers and self.seconds else None

    def verdict(self, y: float | None) -> str:
        parts = []
        if self.max_y is not None and y and self.seconds:
            parts.append(f"<= {self.max_y:g} Y: {_met(self.seconds / y <= self.max_y)}")
        if self.faster is not None and (speed_up := self.speed_up()):
            parts.append(f">= {self.faster:g}x: {_met(speed_up >= self.faster)}")
        return "; ".join(parts)


@dataclass
class Results:
    cases: dict[str, Case] = field(default_factory=dict)

    def add(self, name, by, seconds, max_y=None, faster=None, mean=None) -> None:
        case = self.cases.setdefault(name, Case())
        if by == "fastpoly":
            case.seconds, case.max_y, case.faster, case.mean = seconds, max_y, faster, mean
        else:
            case.peers[by] = min(seconds, case.peers.get(by, seconds))

    def table(self, y: float | None) -> list[str]:
        rows = [("case", "seconds", "in Y", "fastest peer", "speed-up", "target")]
        means: dict[tuple[str, float], list[float]] = {}
        for name, case in self.cases.items():
            if case.seconds is None:
                continue
            speed_up = case.speed_up()
            peer = min(case.peers, key=case.peers.__getitem__, default="")
            in_y = f"{case.seconds / y:.3g}" if y else ""
            ratio = f"{speed_up:,.2f}x" if speed_up else ""
            rows.append((name, f"{case.seconds:.3g}", in_y, peer, ratio, case.verdict(y)))
            if case.mean and speed_up:
                means.setdefault(case.mean, []).append(speed_up)
        for (name, target), speed_ups in means.items():
            mean = geometric_mean(speed_ups)
            verdict = f">= {target:g}x: {_met(mean >= target)}"
            rows.append((f"{name}: geometric mean of {len(speed_ups)}", "", "", "", f"{mean:,.2f}x", verdict))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return [f"Y = {y:.3f} s" if y else "Y is unknown: miniexact is not installed", *lines]


def _met(holds: bool) -> str:
    return "met" if holds else "MISSED"

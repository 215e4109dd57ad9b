"""The geometry of the report's charts. The template draws it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lpgraph.core.arrays import Floats

# The plot's corners in a drawing of 520 by 330.
LEFT, RIGHT, TOP, BOTTOM = 58, 502, 12, 282


class Axis(NamedTuple):
    title: str
    ticks: Sequence[tuple[float, str]]
    low: float
    high: float

    @classmethod
    def from_zero(cls, title: str, highest: float) -> Axis:
        """With about five round steps."""
        rough = (highest or 1) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * (1 - 1e-9))
        values = [step * number for number in range(math.ceil(rough * 5 / step - 1e-9) + 1)]
        return cls(title, [(value, f"{value:g}") for value in values], 0, values[-1])

    @classmethod
    def of_powers(cls, title: str, exponents: Sequence[float]) -> Axis:
        """For values that are logarithms to base 10."""
        low, high = math.floor(min(exponents)), math.floor(max(exponents)) + 1
        return cls(title, [(power, f"{10.0**power:g}") for power in range(low, high + 1)], low, high)

    @classmethod
    def of_labels(cls, title: str, labels: Sequence[str]) -> Axis:
        """For the values 0, 1, 2..., with no more labels than fit."""
        every = math.ceil(len(labels) / 10)
        return cls(title, list(enumerate(labels))[::every], -0.5, len(labels) - 0.5)

    def scale(self, start: float, end: float) -> Callable[[float], float]:
        return lambda value: round(start + (end - start) * (value - self.low) / (self.high - self.low), 1)


class Chart(NamedTuple):
    title: str
    caption: str
    x: Axis
    y: Axis
    series: Mapping[str, tuple[Floats, Floats]]
    """The points of each method."""
    dots: bool = False

    def x_ticks(self) -> list[tuple[float, str]]:
        return [(self.x.scale(LEFT, RIGHT)(value), label) for value, label in self.x.ticks]

    def y_ticks(self) -> list[tuple[float, str]]:
        return [(self.y.scale(BOTTOM, TOP)(value), label) for value, label in self.y.ticks]

    def points(self, method: str) -> list[tuple[float, float]]:
        across, up = self.x.scale(LEFT, RIGHT), self.y.scale(BOTTOM, TOP)
        return [(across(float(x)), up(float(y))) for x, y in zip(*self.series[method], strict=True)]


def chart(
    title: str, caption: str, x: Axis, y: str, series: Mapping[str, tuple[Floats, Floats]], dots: bool = False
) -> Chart:
    """With a vertical axis from 0 to the highest value."""
    highest = max(float(np.max(ys, initial=0)) for _, ys in series.values())
    return Chart(title, caption, x, Axis.from_zero(y, highest), series, dots)

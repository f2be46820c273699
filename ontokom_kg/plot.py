"""Precision against confidence, as SVG for a file or a page."""

from collections.abc import Sequence
from typing import NamedTuple

LEFT, TOP, WIDTH, HEIGHT = 56, 16, 440, 280
RIGHT, BOTTOM = 24, 50  # margins
TICKS = 5


class Point(NamedTuple):
    confidence: float
    precision: float
    low: float
    high: float


def precision_plot(points: Sequence[Point], wanted: float, threshold: float | None = None) -> str:
    """`threshold` is the confidence from which links are asserted."""

    def x(share: float) -> str:
        return f"{LEFT + share * WIDTH:.1f}"

    def y(share: float) -> str:
        return f"{TOP + (1 - share) * HEIGHT:.1f}"

    parts = []
    for tick in (step / TICKS for step in range(TICKS + 1)):
        parts.append(f'<path d="M{x(0)} {y(tick)}H{x(1)}M{x(tick)} {y(0)}V{y(1)}" stroke="#8884"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y(tick)}" dy="4" text-anchor="end">{tick:.0%}</text>')
        parts.append(f'<text x="{x(tick)}" y="{y(0)}" dy="18" text-anchor="middle">{tick:.0%}</text>')
    band = [(p.confidence, p.high) for p in points] + [(p.confidence, p.low) for p in reversed(points)]
    line = " ".join(f"{x(p.confidence)},{y(p.precision)}" for p in points)
    parts += [
        f'<polygon points="{" ".join(f"{x(a)},{y(b)}" for a, b in band)}" fill="#2f7d6b33"/>',
        f'<polyline points="{line}" fill="none" stroke="#2f7d6b" stroke-width="2.5"/>',
        f'<path d="M{x(0)} {y(wanted)}H{x(1)}" stroke="#c2571a" stroke-dasharray="6 4"/>',
        f'<text x="{x(0)}" y="{y(wanted)}" dx="6" dy="15" fill="#c2571a">wanted: {wanted:.0%}</text>',
        f'<text x="{x(0.5)}" y="{y(0)}" dy="40" text-anchor="middle">confidence, at least</text>',
        f'<text transform="translate(12 {y(0.5)}) rotate(-90)" text-anchor="middle">precision</text>',
    ]
    if threshold is not None:
        side = 'dx="-6" text-anchor="end"' if threshold > 0.5 else 'dx="6"'
        parts.append(f'<path d="M{x(threshold)} {y(0)}V{y(1)}" stroke="currentColor" stroke-dasharray="2 3"/>')
        parts.append(f'<text x="{x(threshold)}" y="{y(0)}" dy="-8" {side}>threshold: {threshold:.1%}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + RIGHT} {TOP + HEIGHT + BOTTOM}" '
        'role="img" font-family="sans-serif" font-size="13" fill="currentColor">'
        f"<title>Precision against confidence</title>{''.join(parts)}</svg>\n"
    )

"""The network drawn where its nodes lie."""

from dataclasses import replace
from typing import Literal

import numpy as np

from core.data.network import Roads
from core.formula import Array
from core.results import Axis, Chart, Mark, Points, Segments, floats

_WIDEST = 9.0  # pixels
_FAINTEST = 0.4
_APART = 0.004  # of the map: each direction of a street keeps to its own side
NO_MAP = "Add a table of nodes with their coordinates to see this on a map."


def road_map(title: str, roads: Roads, *layers: Mark, picks: Literal["link", "node"] | None = "link") -> Chart:
    """The whole network in grey, under the layers. A click gives a row, which `link_at` or `node_at` names."""
    links = np.arange(len(roads.links))
    assert roads.places is not None
    known = links[np.isfinite(roads.places[roads.tail] + roads.places[roads.head]).all(axis=1)]
    rows = np.append(known, known + len(links)) if picks == "node" else known
    base = replace(drawn(roads, known), rows=tuple((rows + 1).tolist()) if picks else ())
    return Chart(title, Axis(hidden=True), Axis(hidden=True), (base, *layers))


def link_at(roads: Roads, row: int) -> str:
    return str(roads.links.names[row - 1])


def node_at(roads: Roads, row: int) -> str:
    return str(roads.nodes.names[np.append(roads.tail, roads.head)[row - 1]])


def drawn(
    roads: Roads,
    links: Array,
    widths: Array | float = 0.75,
    name: str = "",
    colour: int | Literal["accent", "muted", "ink"] = "muted",
) -> Segments:
    assert roads.places is not None
    places = roads.places @ (1, 1j)
    start, end = places[roads.tail[links]], places[roads.head[links]]
    known, size = np.isfinite(start + end), np.nanmax(np.nanmax(roads.places, 0) - np.nanmin(roads.places, 0))
    aside = np.minimum(_APART * size, np.abs(end - start) / 10) * -1j * np.exp(1j * np.angle(end - start))
    start, end = (start + aside)[known], (end + aside)[known]
    widths = np.broadcast_to(np.round(4 * np.asarray(widths)) / 4, len(links))[known]
    x0, y0, x1, y1 = map(floats, (start.real, start.imag, end.real, end.imag))
    return Segments(x0, y0, x1, y1, floats(widths), name=name, colour=colour)


def band(roads: Roads, flows: Array, most: float, name: str, colour: int) -> Segments:
    """Each link as wide as its flow."""
    widths = _WIDEST * flows / (most or 1)
    links = np.flatnonzero(widths >= _FAINTEST)
    return drawn(roads, links, widths[links], name, colour)


def node(roads: Roads, at: int, name: str, colour: int | Literal["ink"]) -> Points:
    assert roads.places is not None
    return Points(floats(roads.places[at, :1]), floats(roads.places[at, 1:]), name=name, colour=colour)

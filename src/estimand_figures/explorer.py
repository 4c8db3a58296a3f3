"""The one interactive figure: frames computed in Python, and a Vega-Lite chart that shows one."""

import itertools
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from estimand_figures.marks import Mark
from estimand_figures.palette import FONT_SIZE, HEIGHT, INK, MUTED, WIDTH

MAX_FRAMES = 200
_PADDING = {"left": 54, "right": 16, "top": 10, "bottom": 42}
_LAYERS = {
    "rect": ("x", "y", "x2", "y2"),
    "vline": ("x",),
    "hline": ("y",),
    "rule": ("x", "y", "x2", "y2"),
    "line": ("x", "y", "order"),
    "circle": ("x", "y"),
    "text": ("x", "y"),
}


@dataclass(frozen=True)
class Slider:
    """A control over ordered values. `start` is one of them; `format` is a format spec."""

    kind: ClassVar[str] = "slider"
    label: str
    values: Sequence[Any]
    _: KW_ONLY
    start: Any = None
    format: str = ""

    def describe(self) -> dict[str, Any]:
        options = [format(value, self.format) for value in self.values]
        start = 0 if self.start is None else options.index(format(self.start, self.format))
        return {"kind": self.kind, "label": self.label, "options": options, "start": start}


class Choice(Slider):
    """A control over a few named cases."""

    kind = "choice"


@dataclass(frozen=True)
class Axis:
    """An axis that stays put while the controls move. `format` is a d3 format such as ".0%"."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    ticks: Sequence[float] | None = None
    format: str = ",.10~r"

    def __post_init__(self) -> None:
        if not (math.isfinite(self.low) and math.isfinite(self.high)) or self.low == self.high:
            raise ValueError(f"the axis {self.label!r} needs two different, finite ends")
        self.check([self.low, self.high, *(() if self.ticks is None else self.ticks)])

    def check(self, values: Sequence[float]) -> None:
        if self.log and (least := min(values, default=1)) <= 0:
            raise ValueError(
                f"the axis {self.label!r} is logarithmic, and has no place for {least}"
            )

    def encoding(self, field: str) -> dict[str, Any]:
        domain = [float(self.low), float(self.high)]
        scale = {"domain": domain, "type": "log" if self.log else "linear", "nice": False}
        axis: dict[str, Any] = {"title": self.label, "format": self.format, "tickCount": 5}
        if self.ticks is not None:
            axis["values"] = [float(tick) for tick in self.ticks]
        return {
            "field": field,
            "type": "quantitative",
            "scale": scale | {"zero": False},
            "axis": axis,
        }


@dataclass(frozen=True)
class Frame:
    """What one setting of the controls shows, with a line that puts it in numbers."""

    marks: Sequence[Mark]
    readout: str


@dataclass(frozen=True, repr=False)
class Explorer:
    """Shown by the site with its own controls, and by Jupyter with Vega's."""

    spec: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self.spec

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        meta = self.spec["usermeta"]
        params, frame = [], "0"
        for index, control in enumerate(meta["controls"]):
            options = control["options"]
            bind = {"input": "select", "name": control["label"] + " ", "labels": options}
            bind["options"] = list(range(len(options)))
            params.append({"name": f"control{index}", "value": control["start"], "bind": bind})
            frame = f"({frame}) * {len(options)} + control{index}"
        title = {"text": {"expr": f"{json.dumps(meta['readouts'])}[frame]"}, "fontWeight": "normal"}
        params.append({"name": "frame", "expr": frame})
        spec = self.spec | {
            "params": params,
            "title": title,
            "autosize": "pad",
            "background": "white",
        }
        fallback = meta["readouts"][meta["start"]]
        return {"application/vnd.vegalite.v5+json": spec, "text/plain": fallback}


def explore(
    draw: Callable[..., Frame], *controls: Slider, x: Axis, y: Axis, height: int = HEIGHT
) -> Explorer:
    """Call `draw` with every combination of the controls' values, in the controls' order."""
    settings = list(itertools.product(*(control.values for control in controls)))
    if not 2 <= len(settings) <= MAX_FRAMES:
        raise ValueError(f"the controls give {len(settings)} frames, not 2 to {MAX_FRAMES}")
    frames = [draw(*setting) for setting in settings]
    described = [control.describe() for control in controls]
    start = 0
    for control in described:
        start = start * len(control["options"]) + control["start"]

    # A mark that several frames share is sent once.
    rows: dict[str, Mark] = {}
    for index, frame in enumerate(frames):
        for mark in frame.marks:
            for axis, name in ((x, "x"), (y, "y")):
                axis.check([*mark.get(name, []), *mark.get(f"{name}2", [])])
            row = rows.setdefault(json.dumps(mark), mark | {"series": len(rows), "frames": []})
            row["frames"].append(index)
    kinds = {row["kind"] for row in rows.values()}
    axis_style = {
        **dict.fromkeys(("domainColor", "tickColor", "labelColor"), MUTED),
        **{"titleColor": INK, "titleFontWeight": "normal", "titlePadding": 8, "grid": False},
        **{"titleFontSize": FONT_SIZE, "labelFontSize": FONT_SIZE - 0.5, "labelFlush": False},
    }
    return Explorer(
        {
            "width": WIDTH - _PADDING["left"] - _PADDING["right"],
            "height": height - _PADDING["top"] - _PADDING["bottom"],
            "padding": _PADDING,
            "autosize": "none",
            "background": "transparent",
            "data": {"values": list(rows.values())},
            "params": [{"name": "frame", "value": start}],
            "layer": [_layer(kind, x, y) for kind in _LAYERS if kind in kinds],
            "config": {
                "axis": axis_style,
                "axisY": {"titleX": -40},
                "view": {"stroke": None},
                "aria": False,
            },
            "usermeta": {
                "controls": described,
                "readouts": [frame.readout for frame in frames],
                "start": start,
            },
        }
    )


def _layer(kind: str, x: Axis, y: Axis) -> dict[str, Any]:
    columns = _LAYERS[kind]
    # Vega-Lite would read a field called x, whose value is a list, as one number.
    flat = {column: f"at_{column}" for column in columns}
    encoding: dict[str, Any] = {column: {"field": field} for column, field in flat.items()}
    encoding |= {c: axis.encoding(flat[c]) for c, axis in (("x", x), ("y", y)) if c in columns}
    mark: dict[str, Any] = {"type": "rule" if kind in ("vline", "hline") else kind, "clip": True}
    styled = {"color": "color", "opacity": "opacity"}
    if kind == "line":
        encoding |= {
            "detail": {"field": "series"},
            "order": {"field": flat["order"], "type": "quantitative"},
        }
    if kind == "circle":
        styled["size"] = "size"
    elif kind == "text":
        styled |= {"text": "words", "align": "align"}
        mark |= {"fontSize": FONT_SIZE, "clip": False}
    elif kind != "rect":
        styled["strokeDash"] = "dash"
        mark["strokeWidth"] = 1.8 if kind == "line" else 1.4
    mark |= {name: {"expr": f"datum.{field}"} for name, field in styled.items()}
    return {
        "transform": [
            {"filter": f"datum.kind == '{kind}' && indexof(datum.frames, frame) >= 0"},
            {"flatten": list(flat), "as": list(flat.values())},
        ],
        "mark": mark,
        "encoding": encoding,
    }

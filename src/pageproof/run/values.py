"""What a step leaves behind, in a form that can be stored: a figure, a number or a checksum."""

import hashlib
import io
import json
import math
import numbers
import pickle
import re
import sys
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

from pageproof.run.plan import Outcome, Step

LONGEST_OUTPUT = 100_000  # characters
LARGEST_FIGURE = 5_000_000  # characters of SVG or of chart data
_REPRODUCIBLE_TEXT = {"svg.hashsalt": "pageproof", "svg.fonttype": "none"}
# A method that was not called, or floats in a list.
_RAW = re.compile(r"^<|\bnp\.|\bnan\b|dtype:|\.[0-9]{12}")
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_DATA = ("builtins", "collections", "numpy", "pandas", "random")


class _DataPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        owner = value if callable(value) else type(value)
        is_data = str(getattr(owner, "__module__", "")).partition(".")[0] in _DATA
        return NotImplemented if is_data else (int, (id(value),))


def checksum(value: object) -> bytes:
    """Containers, arrays and generators count by their contents, and the rest by identity."""
    total = hashlib.sha256()
    pickler = _DataPickler(SimpleNamespace(write=total.update))
    pickler.fast = True  # or the bytes would depend on how many references a value has
    try:
        pickler.dump(value)
    except (TypeError, ValueError, AttributeError, RecursionError, pickle.PickleError):
        return b""
    return total.digest()


def figure_of(step: Step, value: Any) -> Outcome:
    svgs = _take_svgs() if "matplotlib.pyplot" in sys.modules else []
    charts = [value.to_dict()] if step.kind == "figure" and hasattr(value, "to_dict") else []
    count = len(svgs) + len(charts)
    if count != (step.kind == "figure"):
        raise ValueError(
            f'this block drew {count} figure(s): only role="figure" draws, and just one'
        )
    svg, chart = "".join(svgs), json.dumps(charts[0] if charts else {}, allow_nan=False)
    if len(svg) + len(chart) > LARGEST_FIGURE:
        raise ValueError(f"a figure may take at most {LARGEST_FIGURE:,} characters: draw less")
    return Outcome(svg=svg, chart=json.loads(chart))


def _take_svgs() -> list[str]:
    """Save and close every open figure."""
    import matplotlib.pyplot as plt

    svgs = []
    for number in plt.get_fignums():
        buffer = io.StringIO()
        with plt.rc_context(_REPRODUCIBLE_TEXT):  # type: ignore[arg-type]
            plt.figure(number).savefig(buffer, format="svg", metadata=_NO_METADATA)
        svgs.append(buffer.getvalue())
    plt.close("all")
    return svgs


def value_of(step: Step, value: Any) -> Outcome:
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if step.kind == "option":
        if not isinstance(value, bool):
            raise TypeError(f"{step.code} must be True or False, not {value!r}")
        return Outcome(exact=str(value))
    is_number = isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool)
    if step.kind != "computed" and not is_number:
        raise TypeError(f"{step.code} must be one exact number, not {value!r}")
    if step.kind in ("answer", "wrong"):
        float(value)  # a browser marks with floats, so an overflow is this step's error
    if hasattr(value, "__float__") and not isinstance(value, numbers.Rational):
        if not math.isfinite(value):
            raise ValueError(f"{step.code} is {value}")
        if step.kind == "computed" and not step.format:
            raise ValueError(f"say how many digits to show, as in [[= {step.code}:.3f]]")
    shown = float(value) if is_number and step.format[-1:] not in ("", "d") else value
    output, exact = format(shown, step.format), str(value)
    if len(output) > LONGEST_OUTPUT:
        raise ValueError(f"a value may show at most {LONGEST_OUTPUT:,} characters")
    if value is None or (not (is_number or isinstance(value, str)) and _RAW.search(output)):
        raise ValueError(f"{step.code} is {output:.60}, which is not a number or text for readers")
    return Outcome(output=output, exact=exact)

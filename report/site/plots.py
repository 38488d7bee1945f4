"""Draws a `Plot` with matplotlib, in the report's style, as an image that a page can hold."""

import base64
import io
import warnings
from typing import Any

from report.site.parts import Plot

# Okabe and Ito, "Color Universal Design". The dashes tell the lines apart in print.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#1b2430"]
DASHES = ["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1))]
STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#9aa3ad",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "date.converter": "concise",
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "grid.color": "#e3e6ea",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "answer-evidence",  # Else the element ids, and so the file's hash, change with each build.
    "text.parse_math": False,  # Labels hold prices.
    "xtick.color": "#55606c",
    "ytick.color": "#55606c",
}


def plot_image(plot: Plot, inches: float) -> str:
    """The plot at one width, as a `data:` address."""
    # Imported here, since most reports have no plot and matplotlib takes half a second to load.
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure

    drawing = io.BytesIO()
    lines = cycler(color=COLOURS) + cycler(linestyle=DASHES)
    with matplotlib.rc_context(STYLE | {"axes.prop_cycle": lines}), warnings.catch_warnings():
        # The reader's browser sets the text, so a glyph that this machine's fonts lack is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=(inches, 1.2 + 1.8 * plot.panels), layout="constrained")
        plot.draw(list(figure.subplots(plot.panels, squeeze=False)[:, 0]))
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()

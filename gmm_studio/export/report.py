"""The report: one HTML file that needs nothing else."""

import base64
import shlex
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from gmm_studio.assets import asset
from gmm_studio.data.reading import how_read
from gmm_studio.data.samples import SAMPLES
from gmm_studio.export.command import UNSAVED_TABLE, command_for
from gmm_studio.export.result import disagreements
from gmm_studio.files import replacing
from gmm_studio.messages import tr
from gmm_studio.results import tables
from gmm_studio.results.markup import table_html, tag
from gmm_studio.results.methods import methods
from gmm_studio.results.verdicts import meaning, verdict
from gmm_studio.study.run import Run

FORMATS = (".html", ".htm")


@dataclass(frozen=True)
class Pictures:
    """PNG files: figures by name, and the frames of the run with their captions."""

    figures: dict[str, bytes]
    frames: list[tuple[str, bytes]]


def _image(png: bytes, text: str) -> str:
    return f'<img alt="{escape(text)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def write_report(run: Run, truth: str | None, certainty: float, pictures: Pictures, path: Path) -> None:
    def image(name: str, title: str) -> str:
        return _image(pictures.figures[name], title) if name in pictures.figures else ""

    table = run.prepared.table
    warnings = "".join(tag("li", str(notice.message)) for notice in run.warnings)
    credit = SAMPLES[table.sample].credit if table.sample in SAMPLES else ""
    sections = {
        tr("The groups"): image("plot", tr("The groups"))
        + table_html(tables.parameters(run))
        + tag("p", tables.interval_note(run)),
        tr("Warnings"): f'<ul class="warnings">{warnings}</ul>' if warnings else tag("p", tr("None.")),
        tr("Cut-offs"): run.cutoffs and table_html(tables.cutoff_listing(run, certainty)),
        tr("Data and settings"): table_html(tables.facts(run)) + tag("p", credit or how_read(table)),
        tr("Number of groups"): _choice(run) + image("models", tr("Number of groups")),
        tr("Profile"): image("profile", tr("Profile")),
        tr("Does it fit?"): image("quantiles", tr("Does it fit?")),
        tr("Known groups"): truth and _known(run, truth),
        tr("EM beside K-Means"): _kmeans(run, truth, image("compare", tr("EM beside K-Means"))),
        tr("Convergence"): _player(pictures.frames) + image("likelihood", tr("Log-likelihood")),
        tr("Methods"): tag("p", methods(run)),
        tr("To repeat this result"): _command(run, truth, certainty),
    }
    body = "".join(
        f"<section>{tag('h2', title)}{content}</section>\n" for title, content in sections.items() if content
    )
    title = escape(tr("Gaussian mixture of {name}", name=table.name))
    page = Template(asset("report.html").read_text("utf-8")).substitute(title=title, body=body, language=tr("en"))
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8")


def _choice(run: Run) -> str:
    chosen = (
        verdict(run.comparison) if run.comparison else tr("The number of groups, {k}, was set by hand.", k=run.fit.k)
    )
    return tag("p", chosen) + (tag("p", meaning(run.test)) if run.test else "")


def _known(run: Run, truth: str) -> str:
    both = [(tr("EM"), run.labelled.winners)] + ([(tr("K-Means"), run.kmeans.labels)] if run.kmeans else [])
    return "".join(tag("h3", title) + table_html(tables.crossed(run, truth, labels)) for title, labels in both)


def _kmeans(run: Run, truth: str | None, image: str) -> str:
    if not run.kmeans:
        return ""
    sentence = tr("EM and K-Means disagree on {count:,.0f} rows.", count=disagreements(run))
    return image + tag("p", sentence) + table_html(tables.method_comparison(run, truth))


def _player(frames: list[tuple[str, bytes]]) -> str:
    images = "".join(_image(png, caption) for caption, png in frames)
    play = escape(tr("Play"))
    pause = escape(tr("Pause"))
    last = len(frames) - 1
    return (
        f'<div id="player"><div id="frames">{images}</div><div id="controls">'
        f'<button data-play="{play}" data-pause="{pause}">{play}</button>'
        f'<input type="range" aria-label="{escape(tr("Iteration"))}" max="{last}" value="{last}"></div></div>'
    )


def _command(run: Run, truth: str | None, certainty: float) -> str:
    table = run.prepared.table
    note = (
        ""
        if table.path or table.sample
        else tr("First save the labels as {name}; they hold the data.", name=UNSAVED_TABLE)
    )
    return tag("p", note) + f'<pre id="command">{escape(shlex.join(command_for(run, truth, certainty)))}</pre>'

"""The report: one HTML file that needs nothing else."""

import base64
import shlex
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from gmm_studio.assets import asset
from gmm_studio.data.samples import SAMPLES
from gmm_studio.export.command import UNSAVED_TABLE, command_for
from gmm_studio.files import write_whole
from gmm_studio.messages import language, tr
from gmm_studio.results import tables
from gmm_studio.results.cells import reading_line
from gmm_studio.results.facts import facts
from gmm_studio.results.markup import crossed_html, table_html, tag
from gmm_studio.results.methods import methods
from gmm_studio.results.references import cited_in
from gmm_studio.results.verdicts import choice_of_model, fit_verdict, meaning
from gmm_studio.study.run import Run
from gmm_studio.work import Work

FORMATS = (".html", ".htm")


@dataclass(frozen=True)
class Pictures:
    """PNG files: figures by name, and the frames of the run with their captions."""

    figures: dict[str, bytes]
    frames: list[tuple[str, bytes]]


def _image(png: bytes, text: str) -> str:
    return f'<img alt="{escape(text)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def write_report(run: Run, truth: str | None, certainty: float, pictures: Pictures, path: Path) -> Work[None]:
    def image(name: str, title: str) -> str:
        return _image(pictures.figures[name], title) if name in pictures.figures else ""

    table = run.prepared.table
    warnings = "".join(tag("li", str(notice.message)) for notice in run.warnings)
    credit = SAMPLES[table.sample].credit if table.sample in SAMPLES else ""
    groups = table_html(tables.parameters(run)) + tag("p", tables.interval_note(run))
    fit_check = tag("p", fit_verdict(run)) if run.analyses.check else ""
    sections = {
        tr("The groups"): image("plot", tr("The groups")) + groups,
        tr("Warnings"): f'<ul class="warnings">{warnings}</ul>' if warnings else tag("p", tr("None.")),
        tr("Cut-offs"): _cutoffs(run, certainty),
        tr("Data and settings"): table_html(facts(run))
        + tag("p", f"{credit or ''} {reading_line(table, run.prepared.choice)}".strip()),
        tr("Number of groups"): _choice(run) + image("models", tr("Number of groups")),
        tr("Profile"): image("profile", tr("Profile")),
        tr("Does it fit?"): fit_check + image("quantiles", tr("Does it fit?")),
        tr("Known groups"): crossed_html(run, truth, known=True) if truth else "",
        tr("EM beside K-Means"): _kmeans(run, truth, image("compare", tr("EM beside K-Means"))),
        tr("Convergence"): _player(pictures.frames) + image("likelihood", tr("Log-likelihood")),
        tr("Methods"): _methods(run),
        tr("To repeat this result"): _command(run, truth, certainty),
    }
    body = "".join(
        f"<section>{tag('h2', title)}{content}</section>\n" for title, content in sections.items() if content
    )
    is_gaussian = not run.fit.model.heavy_tails
    title = (
        tr("Gaussian mixture of {name}", name=table.name) if is_gaussian else tr("t mixture of {name}", name=table.name)
    )
    page = Template(asset("report.html").read_text("utf-8")).substitute(
        title=escape(title), body=body, language=language()
    )
    return write_whole(path, page.encode())


def _cutoffs(run: Run, certainty: float) -> str:
    if not run.cutoffs:
        return ""
    return table_html(tables.cutoff_listing(run, certainty)) + tag("p", tables.rates_note(run))


def _choice(run: Run) -> str:
    return tag("p", choice_of_model(run)) + (tag("p", meaning(run)) if run.analyses.test else "")


def _methods(run: Run) -> str:
    paragraph = methods(run)
    references = "".join(tag("li", reference) for reference in cited_in(paragraph))
    return f'{tag("p", paragraph)}<ul class="references">{references}</ul>'


def _kmeans(run: Run, truth: str | None, image: str) -> str:
    if not run.kmeans:
        return ""
    sentence = tr("EM and K-Means disagree on {count:,.0f} of the rows.", count=run.disagreements)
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
    command = f'<pre id="command">{escape(shlex.join(command_for(run, truth, certainty)))}</pre>'
    if table.path or table.sample:
        return command
    return tag("p", tr("First save the labels as {name}; they hold the data.", name=UNSAVED_TABLE)) + command

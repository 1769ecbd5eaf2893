"""HTML in which users' text stays text."""

from html import escape

from gmm_studio.results.tables import Listing, crossed
from gmm_studio.study.run import Run


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def table_html(listing: Listing, links: list[str] | None = None) -> str:
    """`links` makes each row's first cell a link."""
    head = f"<tr>{''.join(tag('th', heading) for heading in listing.headings)}</tr>" if listing.headings else ""
    body = ""
    for place, (first, *rest) in enumerate(listing.rows):
        lead = f'<a href="{escape(links[place])}">{escape(first)}</a>' if links else escape(first)
        body += f'<tr><td class="lead">{lead}</td>{"".join(tag("td", cell) for cell in rest)}</tr>'
    return f'<table cellspacing="0">{head}{body}</table>'


def crossed_html(run: Run, name: str, known: bool) -> str:
    return "".join(tag("h3", heading) + table_html(listing) for heading, listing in crossed(run, name, known))

"""The view and the page, to their records and back."""

from gmm_studio.mixture import Concessions
from gmm_studio.study.page import AxisStyle, Page
from gmm_studio.study.storage.records import AxisRecord, PageRecord, ViewRecord
from gmm_studio.study.view import View


def page_record(page: Page) -> PageRecord:
    axes = sorted(page.axes, key=lambda style: style.key)
    return PageRecord(
        width_mm=page.width_mm,
        height_mm=page.height_mm,
        dpi=page.dpi,
        font_size=page.font_size,
        line_width=page.line_width,
        font=page.font,
        legend=page.legend,  # type: ignore[arg-type]
        caption=page.caption,
        grey=page.grey,
        counts=page.counts,
        shares=page.shares,
        profile_units=page.profile_units,
        profile_in_order=page.profile_in_order,
        profile_bands=page.profile_bands,
        axes=[AxisRecord(one.key, one.title, one.low, one.high, one.bin_width) for one in axes],
    )


def page_from_record(record: PageRecord) -> Page:
    return Page(
        width_mm=record.width_mm,
        height_mm=record.height_mm,
        dpi=record.dpi,
        font_size=record.font_size,
        line_width=record.line_width,
        font=record.font,
        legend=record.legend,
        caption=record.caption,
        grey=record.grey,
        counts=record.counts,
        shares=record.shares,
        profile_units=record.profile_units,
        profile_in_order=record.profile_in_order,
        profile_bands=record.profile_bands,
        axes=frozenset(AxisStyle(one.key, one.title, one.low, one.high, one.bin_width) for one in record.axes),
    )


def view_record(view: View) -> ViewRecord:
    return ViewRecord(
        projection=view.projection,  # type: ignore[arg-type]
        x=view.x,
        y=view.y,
        toggled=sorted(view.toggled),
        overlay=view.overlay,
        same_start=view.same_start,
        half_steps=view.half_steps,
        criterion=view.criterion,  # type: ignore[arg-type]
        first_quantile=view.first_quantile,
        certainty=view.certainty,
        threshold=None,
        panels=view.panels,
        first_panel=view.first_panel,
        compare=view.compare,
        table_shape=view.table_shape,
        across=view.across,
        turn=list(view.turn),
        insight=view.insight,  # type: ignore[arg-type]
        map_axes=[(part, component, column) for part, component, column in view.map_axes],
        basins=view.basins,
        round_shapes=view.concessions.round_shapes,
        equal_shares=view.concessions.equal_shares,
        hardness=view.concessions.hardness,
        adjuster=view.adjuster,
        share_of=view.share_of,
    )


def view_from_record(record: ViewRecord) -> View:
    return View(
        projection=record.projection,
        x=record.x,
        y=record.y,
        toggled=frozenset(record.toggled),
        overlay=record.overlay,
        same_start=record.same_start,
        half_steps=record.half_steps,
        criterion=record.criterion,
        first_quantile=record.first_quantile,
        certainty=record.certainty,
        panels=record.panels,
        first_panel=record.first_panel,
        compare=record.compare,
        table_shape=record.table_shape,
        across=record.across,
        turn=tuple(record.turn),
        insight=record.insight,
        map_axes=tuple(record.map_axes),
        basins=record.basins,
        concessions=Concessions(record.round_shapes, record.equal_shares, record.hardness),
        adjuster=record.adjuster,
        share_of=record.share_of,
    )

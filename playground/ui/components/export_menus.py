"""The Share and Download menus."""

import ipaddress
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from playground.experiment.cache import SHARED_CACHE, create_key, hash_key
from playground.experiment.experiment import Experiment
from playground.export import html, link, points_csv, script
from playground.i18n import translate
from playground.ui.components import bridge
from playground.ui.components.text import escape_markdown
from playground.ui.components.viewer_host import render_image_buttons
from playground.ui.state.settings import HIDE_OPTIONS, Settings, format_query
from playground.ui.state.share_points import PointsMode, create_shared_points
from playground.ui.state.store import get_language_query, get_state
from playground.ui.state.user_data import UPLOAD, get_source_id
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.viewer.options import ViewerOptions

HTML_FILENAME = "boundary.html"
POINTS_DESCRIPTIONS = {
    PointsMode.NONE: Message("This link restores the same data, settings and fit."),
    PointsMode.EMBEDDED: Message(
        "This link **includes your points**, so anyone who has it can see them."
    ),
    PointsMode.FILE: Message(
        "Your points do not fit in a link. **Send the data file too**, or the CSV under Download. "
        "The link recognizes either, and restores the same fit."
    ),
    PointsMode.DOWNLOAD: Message(
        "Your points do not fit in a link. **Send the data file too**: the CSV under Download. "
        "The link recognizes it, and restores the same fit."
    ),
}


def render_share_menu() -> None:
    menu = st.popover(translate("Share"), icon=":material/link:", key="share", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(gap="xsmall", width=440):
        link_container = st.container(gap="xsmall")
        settings = replace(get_state().settings, hide=_render_hide_options())
    address, descriptions = _create_link(settings)
    with link_container:
        st.markdown(" ".join(map(translate, descriptions)))
        bridge.mount_component(
            "ui/static/export_controls.js#ShareLinkField",
            "share-link",
            address=address,
            field_label=translate("Link"),
            copy_label=translate("Copy"),
            copied_label=translate("Copied"),
        )
        st.caption(translate(describe_audience(address)))


def describe_audience(address: str) -> Message:
    """Say who can open `address`, from its host name."""
    host = urlsplit(address).hostname or "localhost"
    try:
        ip = ipaddress.ip_address(host)
        is_loopback, is_private = ip.is_loopback or ip.is_unspecified, not ip.is_global
    except ValueError:
        is_loopback = host == "localhost" or host.endswith(".localhost")
        is_private = "." not in host or host.endswith((".local", ".lan", ".internal"))
    if is_loopback:
        return Message(
            "**Only this computer can open this link.** To share with others, send the "
            "interactive file under Download, or open this page by its network address."
        )
    if is_private:
        return Message("People on the same network can open this link while the server runs.")
    return Message("Anyone who can reach this site can open this link.")


def render_download_menu(experiment: Experiment | None, options: ViewerOptions) -> None:
    """Render the menu, which is disabled if there is no `experiment` with a fit."""
    menu = st.popover(
        translate("Download"),
        icon=":material/download:",
        key="download",
        on_change="rerun",
        disabled=experiment is None,
    )
    if not menu.open or experiment is None:
        return

    def create_csv() -> bytes:
        model, threshold = experiment.fit.last_step, experiment.threshold
        table = points_csv.create_prediction_table(experiment.dataset, model, threshold)
        return points_csv.encode_csv(table)

    with menu, st.container(gap="xsmall", width=320):
        render_image_buttons("viewer")
        label = translate("Points and predictions (CSV)")
        _render_download_button(label, create_csv, points_csv.CSV_FILENAME)
        label = translate("scikit-learn script (reads the CSV)")
        _render_download_button(
            label, lambda: script.create_script(experiment), script.SCRIPT_FILENAME
        )
        _render_interactive_file(experiment, options)


def _render_hide_options() -> frozenset[str]:
    """Return the ids to hide in the link. They do not change the sharer's own page."""
    hidden = get_state().settings.hide
    st.caption(translate("Hide from whoever opens the link:"))
    columns = st.columns(2, gap="xsmall")
    selected = {
        part_id
        for index, (part_id, title) in enumerate(HIDE_OPTIONS.items())
        if columns[2 * index // len(HIDE_OPTIONS)].checkbox(
            translate(title),
            part_id in hidden,
            key=f"share-hide-{part_id}-{part_id in hidden}",
            persist_state="session",
        )
    }
    return hidden.difference(HIDE_OPTIONS).union(selected)


def _create_link(settings: Settings) -> tuple[str, list[Message]]:
    """Return the link, and the sentences that say what it contains."""
    user_data, config = get_state().user_data, settings.config.data
    max_length = link.MAX_LINK_LENGTH - len(f"{_format_address(settings)}&points=")
    mode, parameter = create_shared_points(user_data, config, max_length)
    descriptions = [POINTS_DESCRIPTIONS[mode]]
    if pin := settings.pin:
        pin_config = pin.config.data
        is_same_source = get_source_id(user_data, pin_config) == get_source_id(user_data, config)
        if get_state().pinned_dataset or (
            not is_same_source and create_shared_points(user_data, pin_config, 0).parameter
        ):
            descriptions.append(Message("The pinned model is left out, as it uses other points."))
            settings = replace(settings, pin=None)
        elif is_same_source and mode == PointsMode.DOWNLOAD:
            settings = replace(settings, pin=replace(pin, data=UPLOAD, edits=False))
    if mode in (PointsMode.FILE, PointsMode.DOWNLOAD) and settings.is_hidden("controls", "data"):
        descriptions.append(Message("The sidebar stays, so that the file can be uploaded."))
        settings = replace(settings, hide=settings.hide - {"controls", "data"})
    if mode == PointsMode.DOWNLOAD:
        settings = replace(settings, data=UPLOAD, edits=False)
    return _format_address(settings) + (f"&points={parameter}" if parameter else ""), descriptions


def _format_address(settings: Settings) -> str:
    query = format_query(settings, include_defaults=True) | get_language_query()
    return f"{(st.context.url or '').rstrip('/')}/?{urlencode(query, safe=',:')}"


def _render_interactive_file(experiment: Experiment, options: ViewerOptions) -> None:
    """Build the file in a run, which shows progress, and then offer it."""
    try:
        reduction = html.plan_html(experiment, options).reduction
        file_id = hash_key(create_key(html.create_interactive_html, experiment, options))
        placeholder = st.empty()
        st.caption(
            translate(
                "One page with the degree and λ sliders, which works offline. "
                "**It contains the points.**"
            )
        )
        if reduction:
            st.caption(escape_markdown(translate(reduction)))
        if st.session_state.get("requested_html") != file_id:
            placeholder.button(
                translate("Build the interactive file (HTML)"),
                on_click=st.session_state.update,
                args=({"requested_html": file_id},),
                width="stretch",
            )
            return
        placeholder.progress(0.0, translate("Building the interactive file"))
        content = SHARED_CACHE.get_or_compute(
            html.create_interactive_html,
            experiment,
            options,
            label=Message("Building the interactive file"),
        )
    except DataError as error:
        st.caption(escape_markdown(translate(error.message)))
        return
    with placeholder:
        label = translate("Interactive file (HTML, {size:.1f} MB)", size=len(content) / 1e6)
        _render_download_button(label, lambda: content, HTML_FILENAME, type="primary")


def _render_download_button(
    label: str, create: Callable[[], str | bytes], filename: str, **options: Any
) -> None:
    st.download_button(label, create, filename, on_click="ignore", width="stretch", **options)

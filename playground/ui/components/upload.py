"""The controls for uploading a file and choosing its columns."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from playground.data.limits import MAX_CLASSES, MAX_FILE_BYTES
from playground.experiment.cache import hash_key
from playground.i18n import translate
from playground.plotting.style import format_label
from playground.ui.components.text import escape_markdown
from playground.ui.server.streamlit_adapter import release_uploaded_file
from playground.ui.state import user_data_events as events
from playground.ui.state.data_file import DataFile
from playground.ui.state.settings import DEFAULT_SETTINGS
from playground.ui.state.store import change_settings, dispatch, get_state
from playground.ui.state.uploads import TableSummary, Upload, UploadConfig
from playground.ui.state.user_data import UPLOAD, UserData, get_unedited_dataset

T = TypeVar("T")

NO_COLUMN = -1
MAX_NAME_LENGTH = 40


def render_upload_controls() -> None:
    state = get_state()
    user_data, is_shown = state.user_data, state.settings.data == UPLOAD
    upload, candidate = user_data.upload, user_data.candidate
    with st.container(key="upload", gap="xsmall"):
        _render_uploader("data", translate("Upload a file"), _open_file)
        is_correction = bool(
            upload
            and candidate
            and is_shown
            and user_data.source is upload
            and candidate.config.file is upload.config.file
        )
        with st.container(gap="xsmall"):
            if candidate and not is_correction:
                with st.container(border=True, gap="xsmall", key="upload-candidate"):
                    _render_file("candidate", candidate)
        with st.container(gap="xsmall"):
            if upload and is_shown and user_data.source is upload:
                _render_file("current", candidate if candidate and is_correction else upload)
        _render_actions(user_data)


def _render_actions(user_data: UserData) -> None:
    with st.container(
        horizontal=True, gap="xsmall", vertical_alignment="center", key="upload-actions"
    ):
        _render_all_rows_option(user_data)
        if user_data.upload and user_data.source is not user_data.upload:
            _render_button("return", translate("Back to your file"), events.CloseLink())
        if not user_data.is_empty:
            _render_button(
                "forget",
                translate("Forget my data"),
                events.ForgetUserData(),
                type="tertiary",
                help=translate("Delete the files and drawn points that this browser keeps."),
            )


def _render_all_rows_option(user_data: UserData) -> None:
    """A shortcut for validation=0, because a textbook fits all the rows of its file."""
    settings = get_state().settings
    if settings.data != UPLOAD or user_data.source is None or settings.is_hidden("validation"):
        return
    if get_unedited_dataset(user_data, settings.config.data).has_fixed_validation:
        return
    is_checked = settings.validation == settings.test == 0
    st.checkbox(
        translate("Train on all rows"),
        is_checked,
        key=_get_widget_key("all-rows", None, is_checked),
        on_change=change_settings,
        kwargs={"validation": DEFAULT_SETTINGS.validation if is_checked else 0, "test": 0},
    )


def _render_file(key: str, upload: Upload) -> None:
    config, summary = upload.config, upload.summary
    st.caption(f":material/description: {escape_markdown(config.file.name)}", wrap=False)
    with st.container(gap="xsmall"):
        if upload.error:
            st.error(escape_markdown(translate(upload.error)))
            with st.container(horizontal=True, gap="xsmall"):
                if upload.data:
                    event = events.ConfigureUpload(config)
                    _render_button(f"{key}-accept", translate("Use it anyway"), event)
                _render_button(f"{key}-discard", translate("Cancel"), events.DiscardCandidate())
        _render_format_controls(key, config, summary)
    if summary is None:
        return
    _render_column_controls(key, config, summary)
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        _render_label_control(key, config, summary)
        menu = st.popover(translate("More"), key=f"upload-{key}-more", on_change="rerun")
    if menu.open:
        with menu:
            _render_class_controls(key, upload, summary)
            _render_test_controls(key, upload, summary)
            st.caption(translate("Preview (row count: {count:,})", count=summary.row_count))
            st.dataframe(summary.preview.rename(columns=str))
    for notice in upload.data.notices if upload.data else ():
        st.caption(escape_markdown(translate(notice)))
    if summary.has_merged_labels or config.options.case_sensitive:
        _render_option(key, config, "case_sensitive", translate("Case-sensitive labels"))


def _render_format_controls(key: str, config: UploadConfig, summary: TableSummary | None) -> None:
    from playground.readers import ENCODING_NAMES

    if summary and len(summary.sheets) > 1:
        _render_selectbox(
            f"{key}-sheet",
            translate("Sheet"),
            dict(enumerate(summary.sheets)),
            config.sheet or 0,
            lambda sheet: _configure(config, sheet=sheet, x=None, label=None, classes=None),
        )
    if encoding := config.options.encoding or (summary and summary.assumed_encoding):
        _render_selectbox(
            f"{key}-encoding",
            translate("Encoding (change it if text looks wrong)"),
            {encoding: encoding} | ENCODING_NAMES,
            encoding,
            lambda name: _configure_options(config, encoding=name),
        )


def _render_column_controls(key: str, config: UploadConfig, summary: TableSummary) -> None:
    x, names = config.x or (), dict(config.column_names)
    first, second = (*x, NO_COLUMN, NO_COLUMN)[:2]
    options = {i: summary.names[i] for i in sorted({*summary.numeric_columns, *x})}
    optional = options | {NO_COLUMN: translate("(none)")}

    def choose_input(position: int, index: int) -> None:
        inputs = [first, second]
        if index in inputs:  # choosing the other input swaps the two
            inputs.reverse()
        inputs[position] = index
        _configure(config, x=tuple(each for each in inputs if each != NO_COLUMN) or None)

    def rename_column(index: int, widget_key: str) -> None:
        name = " ".join(st.session_state[widget_key].split())
        _configure(config, column_names=tuple((names | {index: name}).items()))

    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        first_options = options if x else optional
        _render_selectbox(f"{key}-x1", "x₁", first_options, first, lambda i: choose_input(0, i))
        _render_selectbox(f"{key}-x2", "x₂", optional, second, lambda i: choose_input(1, i))
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        for symbol, index in zip(("x₁", "x₂"), () if summary.has_header else x, strict=False):
            name = names.get(index, "")
            widget_key = _get_widget_key(f"{key}-name-{symbol}", (config.file.digest, index), name)
            label = translate("Name of {axis}", axis=symbol)
            st.text_input(
                label,
                name,
                max_chars=MAX_NAME_LENGTH,
                key=widget_key,
                on_change=rename_column,
                args=(index, widget_key),
                placeholder=label,
                label_visibility="collapsed",
            )


def _render_label_control(key: str, config: UploadConfig, summary: TableSummary) -> None:
    def choose_label(index: int) -> None:
        x = None if index in (config.x or ()) else config.x
        _configure(config, x=x, label=None if index == NO_COLUMN else index, classes=None)

    options = dict(enumerate(summary.names))
    label = NO_COLUMN if config.label is None else config.label
    options.setdefault(label, translate("(none)"))
    _render_selectbox(f"{key}-label", translate("Label"), options, label, choose_label)


def _render_class_controls(key: str, upload: Upload, summary: TableSummary) -> None:
    config, counts = upload.config, summary.class_counts
    names = _format_option_labels({index: name for index, (name, _) in enumerate(counts)})
    default = range(len(counts)) if len(counts) <= MAX_CLASSES else ()
    kept = [i for i in (default if config.classes is None else config.classes) if i in names]
    widget_key = _get_widget_key(f"{key}-classes", counts, kept)
    st.multiselect(
        translate("Classes to keep"),
        list(names),
        kept,
        format_func=lambda index: f"{names[index]} ({counts[index][1]:,})",
        key=widget_key,
        placeholder="",
        on_change=lambda: _configure(config, classes=tuple(st.session_state[widget_key])),
    )


def _render_test_controls(key: str, upload: Upload, summary: TableSummary) -> None:
    config = upload.config
    if summary.has_split:
        _render_option(key, config, "use_split", translate("Use the file's split column"))
    if config.test_file:
        st.caption(translate("Test set: {name}", name=escape_markdown(config.test_file.name)))
        event = events.ConfigureUpload(replace(config, test_file=None))
        _render_button(f"{key}-remove-test", translate("Remove the test file"), event)
    elif not upload.error:
        label = translate("Upload a test file")
        _render_uploader("test", label, lambda file: _configure(config, test_file=file))


def _render_uploader(name: str, label: str, on_file: Callable[[DataFile], None]) -> None:
    # A new key empties the uploader, so that the same file can be chosen again.
    key = f"file-{name}-{st.session_state.setdefault('upload_count', 0)}"

    def receive_file() -> None:
        if (uploaded := st.session_state[key]) is not None:
            file = DataFile(uploaded.name, uploaded.getvalue())
            release_uploaded_file(uploaded)
            uploaded.close()
            st.session_state["upload_count"] += 1
            on_file(file)

    with st.container(key=f"uploader-{name}", gap=None):
        st.file_uploader(label, key=key, on_change=receive_file)
        # Streamlit rejects a large file in the browser. upload.css then reveals this text.
        st.error(
            translate(
                "The file is over the limit of {limit} MB. Keep fewer rows or columns.",
                limit=MAX_FILE_BYTES // 2**20,
            )
        )


def _render_button(key: str, label: str, event: events.UserDataEvent, **options: Any) -> None:
    st.button(label, key=f"upload-{key}", on_click=dispatch, args=(event,), **options)


def _render_option(key: str, config: UploadConfig, option: str, label: str) -> None:
    value = getattr(config.options, option)
    st.checkbox(
        label,
        value,
        key=_get_widget_key(f"{key}-{option}", None, value),
        on_change=lambda: _configure_options(config, **{option: not value}),
    )


def _render_selectbox(
    key: str, label: str, options: Mapping[T, str], value: T, on_change: Callable[[T], None]
) -> None:
    """Render a selectbox, in which a user's text is never read as Markdown."""
    names = _format_option_labels(options)
    widget_key = _get_widget_key(key, names, value)
    st.selectbox(
        label,
        list(names),
        list(names).index(value),
        format_func=names.__getitem__,
        key=widget_key,
        on_change=lambda: on_change(st.session_state[widget_key]),
    )


def _get_widget_key(name: str, options: object, value: object) -> str:
    """Return a key that changes whenever the widget's options or value disagree with the state."""
    revisions = st.session_state.setdefault("upload_widget_revisions", {})
    prefix = f"upload-{name}-{hash_key(repr(options))}"
    if st.session_state.get(f"{prefix}-{revisions.get(name, 0)}", value) != value:
        revisions[name] = revisions.get(name, 0) + 1
    return f"{prefix}-{revisions.get(name, 0)}"


def _format_option_labels(names: Mapping[T, str]) -> dict[T, str]:
    """Format `names`, and number equal results: the browser identifies an option by its text."""
    labels = [format_label(name) for name in names.values()]
    counts = Counter(labels)
    return {
        option: label if counts[label] == 1 else f"{label} [{number}]"
        for number, (option, label) in enumerate(zip(names, labels, strict=True), 1)
    }


def _open_file(file: DataFile) -> None:
    dispatch(events.OpenFile(file, st.context.locale or "en"))


def _configure(config: UploadConfig, **changes: Any) -> None:
    dispatch(events.ConfigureUpload(replace(config, **changes)))


def _configure_options(config: UploadConfig, **changes: Any) -> None:
    # Other than use_split, an option can change the class names, and so their indices.
    classes = config.classes if "use_split" in changes else None
    _configure(config, options=config.options._replace(**changes), classes=classes)

"""The one state of the page, the events that change it, and the function that applies them.

The URL, the controls and the viewer are all derived from `AppState`. Nothing here uses Streamlit.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, assert_never

from playground.data.split_dataset import SplitDataset
from playground.i18n import SOURCE_LANGUAGE
from playground.ui.state.pinned_rows import (
    EXPIRY_NOTICE,
    EXPIRY_PARAMETER,
    PinnedRows,
    retain_pinned_rows,
)
from playground.ui.state.settings import (
    DEFAULT_SETTINGS,
    MAX_QUOTED_LENGTH,
    PARAMETERS,
    Settings,
    format_query,
    parse_query,
    resolve_optimizer,
)
from playground.ui.state.user_data import (
    DRAWING,
    UPLOAD,
    UserData,
    get_link_points,
    get_source_id,
    remember_positive_class,
)
from playground.ui.state.user_data_events import (
    ForgetUserData,
    OpenLinkPoints,
    RestoreUserData,
    SelectSource,
    UserDataEvent,
    apply_user_data_event,
)
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

Bounds = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class AppState:
    """All that decides what is on screen.

    Attributes
    ----------
    settings : Settings
        Its optimizer always supports its penalty.
    user_data : UserData
    pinned_rows : PinnedRows or None
        Set once `user_data` no longer gives the rows that were pinned.
    selected_language : str or None
        The `lang` parameter. None follows `browser_language`.
    zoom : Bounds or None
    are_tabs_requested : bool
        Whether the visitor has reached for the tabs, so that the open view must be built.
    notices : tuple of Message
        They describe the last change, and the next change of `settings` removes them.
    """

    settings: Settings = DEFAULT_SETTINGS
    user_data: UserData = field(default_factory=UserData)
    pinned_rows: PinnedRows | None = None
    selected_language: str | None = None
    browser_language: str = SOURCE_LANGUAGE
    zoom: Bounds | None = None
    are_tabs_requested: bool = False
    notices: tuple[Message, ...] = ()

    @property
    def language(self) -> str:
        return self.selected_language or self.browser_language

    @property
    def pinned_dataset(self) -> SplitDataset | None:
        """The rows of the current pin, if `user_data` no longer gives them."""
        rows = self.pinned_rows
        return rows.dataset if rows and rows.pin == self.settings.pin else None

    @property
    def query(self) -> dict[str, str]:
        """The URL parameters of the playground page, apart from `lang`."""
        points = get_link_points(self.user_data, self.settings.config.data)
        expiry = {EXPIRY_PARAMETER: "true"} if self.pinned_dataset else {}
        return format_query(self.settings) | expiry | ({"points": points} if points else {})


@dataclass(frozen=True)
class OpenQuery:
    """Replace all the settings by those of a URL."""

    query: Mapping[str, str]


@dataclass(frozen=True)
class ChangeSettings:
    changes: Mapping[str, Any]  # valid values, by field of `Settings`


@dataclass(frozen=True)
class EnterValue:
    """Text from a control, in the URL's syntax for parameter `name`. It may be invalid."""

    name: str
    text: str


@dataclass(frozen=True)
class SelectLanguage:
    language: str | None


@dataclass(frozen=True)
class SetZoom:
    bounds: Bounds | None


@dataclass(frozen=True)
class PinModel:
    pass


@dataclass(frozen=True)
class RequestTabs:
    pass


@dataclass(frozen=True)
class DismissNotices:
    pass


Event = (
    OpenQuery
    | ChangeSettings
    | EnterValue
    | SelectLanguage
    | SetZoom
    | PinModel
    | RequestTabs
    | DismissNotices
    | UserDataEvent
)


def apply_event(state: AppState, event: Event) -> AppState:
    match event:
        case OpenQuery(query):
            return _open_query(state, query)
        case ChangeSettings(changes):
            return _set_settings(state, replace(state.settings, **changes))
        case EnterValue(name, text):
            return _enter_value(state, name, text)
        case SelectLanguage(language):
            return replace(state, selected_language=language)
        case SetZoom(bounds):
            return replace(state, zoom=bounds if bounds and _has_area(bounds) else None)
        case PinModel():
            state = replace(state, pinned_rows=None)
            return _set_settings(state, replace(state.settings, pin=state.settings.effective))
        case RequestTabs():
            return replace(state, are_tabs_requested=True)
        case DismissNotices():
            return replace(state, notices=())
        case UserDataEvent():
            transition = apply_user_data_event(state.user_data, event, state.settings.config)
            settings = replace(state.settings, **transition.settings)
            if settings.data != state.settings.data:
                settings = replace(settings, probe=())
            result = _set_settings(state, settings, transition.user_data)
            return _add_notices(_update_pin(state, result, event), transition.notices)
    assert_never(event)


def _update_pin(before: AppState, after: AppState, event: UserDataEvent) -> AppState:
    """Keep the pinned model on its rows, unless `event` loads them or forgets them."""
    pin = after.settings.pin
    if isinstance(event, ForgetUserData):
        if pin and (pin.edits or pin.data in (DRAWING, UPLOAD)):
            after = replace(after, settings=replace(after.settings, pin=None))
        return replace(after, pinned_rows=None)
    is_first_restore = isinstance(event, RestoreUserData) and before.user_data.is_empty
    if pin is None or is_first_restore or isinstance(event, OpenLinkPoints):
        return after
    rows = retain_pinned_rows(pin, before.pinned_dataset, before.user_data, after.user_data)
    return replace(after, pinned_rows=rows)


def _open_query(state: AppState, query: Mapping[str, str]) -> AppState:
    settings, notices = parse_query(query)
    if EXPIRY_PARAMETER in query and not replace(state, settings=settings).pinned_dataset:
        settings, notices = replace(settings, pin=None), (*notices, EXPIRY_NOTICE)
    state = _add_notices(_set_settings(replace(state, notices=()), settings), notices)
    points = query.get("points")
    if points and points != get_link_points(state.user_data, state.settings.config.data):
        return _add_notices(apply_event(state, OpenLinkPoints(points)), state.notices)
    return state


def _enter_value(state: AppState, name: str, text: str) -> AppState:
    try:
        value = PARAMETERS[name].parse(text.strip())
    except DataError as error:
        notice = Message(
            "“{text}” was not accepted. {reason}",
            text=text[:MAX_QUOTED_LENGTH],
            reason=error.message,
        )
        return replace(state, notices=(notice,))
    event = SelectSource(value) if name == "data" else ChangeSettings({name: value})
    return apply_event(replace(state, notices=()), event)


def _set_settings(
    state: AppState, settings: Settings, user_data: UserData | None = None
) -> AppState:
    """Every change of the settings or the user's data passes through here."""
    settings, notices = resolve_optimizer(settings)
    user_data = remember_positive_class(user_data or state.user_data, settings.config)
    result = replace(state, settings=settings, user_data=user_data)
    if notices or settings != state.settings:
        result = replace(result, notices=notices)
    if _get_source_id(result) != _get_source_id(state):
        result = replace(result, zoom=None)
    return result


def _get_source_id(state: AppState) -> str:
    return get_source_id(state.user_data, state.settings.config.data)


def _add_notices(state: AppState, notices: tuple[Message, ...]) -> AppState:
    return replace(state, notices=tuple(dict.fromkeys((*state.notices, *notices))))


def _has_area(bounds: Bounds) -> bool:
    left, right, bottom, top = bounds
    return 0 < right - left < math.inf and 0 < top - bottom < math.inf

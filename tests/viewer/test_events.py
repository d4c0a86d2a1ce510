import pytest

from playground.viewer import events


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            {"type": "change", "slider": "a", "value": 3, "index": 2},
            events.SliderChanged("a", 3, 2),
        ),
        ({"type": "type", "slider": "a", "text": "1e-3"}, events.SliderTyped("a", "1e-3")),
        ({"type": "zoom", "bounds": [0, 1, 2, 3]}, events.Zoomed((0, 1, 2, 3))),
        ({"type": "zoom", "bounds": None}, events.Zoomed(None)),
        ({"type": "pick", "point": [1, 2]}, events.PointPicked(1, 2)),
        (
            {"type": "draw", "point": [1, 2], "label": "a", "stroke": "s"},
            events.PointDrawn(1, 2, "a", "s"),
        ),
        (
            {"type": "erase", "path": [[0, 1]], "radius": [2, 3], "stroke": "s"},
            events.RegionErased(((0, 1),), (2, 3), "s"),
        ),
        ({"type": "undo"}, events.UndoRequested()),
        ({"type": "clear"}, events.ClearRequested()),
        ({"type": "rerun"}, None),
        ({"type": "zoom", "bounds": [1, 1, 2, 3]}, None),
        ({"type": "zoom", "bounds": [-1e308, 1e308, 2, 3]}, None),
        ({"type": "pick", "point": [None, 2]}, None),  # JSON has null for NaN
        ({"type": "erase", "path": [[0, 1]], "radius": [0, 3], "stroke": "s"}, None),
    ],
)
def test_messages_become_typed_events(message, expected):
    assert events.parse_event(message) == expected

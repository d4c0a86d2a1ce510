import math

import pytest

from playground.utils.number_input import parse_number, parse_numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("０。５", 0.5),
        ("１２．５", 12.5),
        ("　１ｅ－３ ", 0.001),
        ("−2", -2),
        (".5", 0.5),
        ("0,5", 0.5),
        ("0,001", 0.001),
        ("20,000", 20_000),
        ("２０，０００", 20_000),
    ],
)
def test_typed_number(text, expected):
    assert parse_number(text) == expected


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1_0", "10²", "1.2.3", "1 2", "x"])
def test_invalid_number_is_nan(text):
    assert math.isnan(parse_number(text))


def test_list_of_numbers():
    assert parse_numbers("０，０。１、100; 1e3  2") == [0, 0.1, 100, 1000, 2]

"""Unreadable input raises DataError with its cause and a remedy."""

import gzip
import io

import pytest
from PIL import Image

from playground.data.limits import MAX_FILE_BYTES, MAX_ROWS
from playground.readers import count_classes, open_table, read
from playground.utils.exceptions import DataError

TABLE = b"x,y,site,kind\n1.5,2,p,a\n2.5,3,p,b\n3.5,5,p,a\n4.5,7,p,b\n"


def encode_png():
    file = io.BytesIO()
    Image.new("RGB", (20, 20)).save(file, "PNG")
    return file.getvalue()


FILES = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: b" \r\n\n", "empty"),
    "image": (encode_png, "image or other binary"),
    "gzip": (lambda: gzip.compress(TABLE, mtime=0), "Save the data as CSV"),
    "MATLAB": (lambda: b"MATLAB 5.0 MAT-file\0\1", "MATLAB"),
    "JSON": (lambda: b'[{"x": 1, "y": 0},\n{"x": 2, "y": 1}]', "JSON"),
    "web page": (lambda: b"\n\n<!DOCTYPE html>\n<p>1,2</p>", "web page"),
    "LIBSVM": (lambda: b"+1 1:0.5 2:0.3\n-1 1:0.2 2:0.1\n", "LIBSVM"),
    "header alone": (lambda: b"x,y,kind\n", "No table"),
    "one column": (lambda: b"1\n2\n3\n", "No table"),
    "open quote": (lambda: TABLE.replace(b"3,p", b'3,"p'), "quote opens in row 3"),
    "bare decimal commas": (lambda: b"x,kind\n1,5,a\n1,7,b\n2,5,a\n", "names 2 columns"),
    "sparse ARFF": (lambda: b"@attribute x real\n@data\n{0 1}\n", "sparse"),
    "too large": (lambda: b"0" * (MAX_FILE_BYTES + 1), "25 MB"),
    "a row too many": (lambda: b"1,a\n" * (MAX_ROWS + 1), "100,000 rows"),
    "far too long": (lambda: b"1,a\n" * 2_000_000, "100,000 rows"),
    "too wide": (lambda: (b"1," * 5000 + b"a\n") * 3, "2,000 columns"),
    "one huge line": (lambda: b"1," * 10_000_000, "line of the file"),
    "a very wide header": (lambda: b"h," * 1500 + b"\n" + b"1,2,a\n" * 20_000, "cells"),
}


@pytest.mark.parametrize(("content", "message"), FILES.values(), ids=FILES)
def test_invalid_file(content, message):
    with pytest.raises(DataError, match=message):
        read(content())


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"x": "z"}, 'no column \'z\'. Choose from "x", "y"'),
        ({"label": 4}, "from 0 to 3"),
        ({"x": 1.5}, "no column 1.5"),
        ({"x": []}, "one or two"),
        ({"x": [0, 1, 2]}, "one or two"),
        ({"x": ["x", 0]}, "twice"),
        ({"x": "x", "label": "x"}, "twice"),
        ({"x": "site"}, 'row 2 has "p". Choose from "x", "y"'),
        ({"label": "site"}, '"site" has only one class.*use "kind"'),
        ({"classes": ["a", "c"]}, 'no class "c". Choose from "a", "b"'),
        ({"classes": ["a"]}, "at least two"),
    ],
    ids=str,
)
def test_invalid_selection(selection, message):
    with pytest.raises(DataError, match=message):
        read(TABLE, **selection)


def test_a_label_of_150_numbers_is_named_and_another_suggested():
    content = b"x,price,kind\n" + b"".join(b"%d,%d.5,%d\n" % (n, n, n % 2) for n in range(150))
    with pytest.raises(DataError, match=r'"price" has 150 different.*10 classes.*use "kind"'):
        read(content, label="price")
    assert len(count_classes(open_table(content), "price")) == 150
    assert read(content, label="price", classes=[0.5, 9.5]).classes == ["0.5", "9.5"]


def test_paths(tmp_path):
    path = tmp_path / "points.xlsx"
    for absent in (path, tmp_path, "a\0b", None):
        with pytest.raises(DataError, match="cannot be opened"):
            read(absent)
    path.write_bytes(TABLE)
    assert read(path).classes == read(str(path)).classes == ["a", "b"]


def test_the_last_row_within_the_limit_is_read():
    content = b"Title\nx,kind\n" + b"1,a\n2,b\n" * (MAX_ROWS // 2) + b"The end\n"
    assert len(read(content).y) == MAX_ROWS

"""A sample of a table's columns, against which a row is classified as data, title or header."""

from dataclasses import dataclass
from itertools import pairwise

from playground.readers.labels import MISSING_NUMBERS
from playground.readers.numbers import is_number
from playground.readers.rows import Cells, Row, get_trimmed_length

SAMPLE_CELL_COUNT = 3_000


def is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBERS and not is_number(cell)


@dataclass(frozen=True)
class ColumnProfile:
    columns: list[Cells]  # a sample of each column's cells
    numeric_indices: list[int]  # the columns in which most rows have a number

    @classmethod
    def from_rows(cls, rows: list[Row], width: int) -> "ColumnProfile":
        complete = [cells for _, cells in rows if len(cells) >= width]
        complete = complete[1:] or complete  # the first may be the header
        step = max(1, len(complete) // max(20, SAMPLE_CELL_COUNT // width))
        sample = [cells[:width] for cells in complete[::step] if any(map(is_number, cells))]
        columns = list(zip(*sample, strict=True))
        numeric_indices = [
            index
            for index, column in enumerate(columns)
            if sum(map(is_number, column)) >= max(len(column) / 3, sum(map(is_word, column)))
        ]
        return cls(columns, numeric_indices)

    def count_numbers(self, cells: Cells) -> int:
        return sum(is_number(cells[i]) for i in self.numeric_indices if i < len(cells))

    def count_words(self, cells: Cells) -> int:
        """Count the words that a row has in numeric columns."""
        return sum(is_word(cells[i]) for i in self.numeric_indices if i < len(cells))

    def is_data(self, cells: Cells) -> bool:
        """Whether a row is certainly data."""
        fits = get_trimmed_length(cells) <= len(self.columns) and not cells[0].endswith(":")
        is_filled = self.count_numbers(cells) > 0.7 * len(self.numeric_indices)
        return fits and is_filled and not self.count_words(cells) and not self.is_header(cells)

    def is_title(self, cells: Cells) -> bool:
        """Whether a leading row is certainly not data, not even invalid data."""
        word_count, number_count = self.count_words(cells), self.count_numbers(cells)
        return word_count > number_count + 1 or (
            not number_count and (word_count > 0 or get_trimmed_length(cells) == 1)
        )

    def is_header(self, cells: Cells) -> bool:
        """Whether more of a row's cells are atypical of their columns than typical."""
        numbers = [cell for cell in cells if is_number(cell)]
        # Columns may be named 0, 1, 2 or 2023, 2024.
        is_sequence = len(numbers) > 1 and all(
            a.isdecimal() and len(a) < 5 and b == str(int(a) + 1) for a, b in pairwise(numbers)
        )
        score = 0
        for index, (cell, column) in enumerate(zip(cells, self.columns, strict=False)):
            if cell in MISSING_NUMBERS:
                continue
            if index not in self.numeric_indices:
                is_categorical = len(set(column)) <= len(column) / 2
                score += -(column.count(cell) > 1) if cell in column else is_categorical
            elif not is_number(cell):
                score += 1
            elif is_sequence and not any(other.lstrip("-").isdigit() for other in column):
                score += len(column) > 5
            else:
                score -= 1 if cell.isdigit() else 2  # an integer is the more plausible name
        return score > 0

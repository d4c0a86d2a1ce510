"""Read a workbook on stdin, and print as JSON its sheets' visibility or one sheet's rows.

Calamine allocates every cell of a sheet's bounding box, and aborts the process if it cannot. One
distant cell could cost the server gigabytes, so this runs as a subprocess with a memory limit.
"""

import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY_BYTES = 2**30
MAX_CELLS = 5_000_000


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if len(sys.argv) == 1:
        print(json.dumps({each.name: each.visible == SheetVisibleEnum.Visible for each in sheets}))
        return
    sheet = workbook.get_sheet_by_name(sheets[int(sys.argv[1])].name)
    if sheet.height * sheet.width > MAX_CELLS:
        raise MemoryError
    rows = enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1)
    print(json.dumps([row for row in rows if row[1].count("") < sheet.width], default=str))


if __name__ == "__main__":
    main()

"""Results as flat rows and as CSV."""

import csv
import io
import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def flatten(data: Mapping[str, Any], taken: Collection[str] = ()) -> dict[str, Any]:
    """Nested values get columns of their own, as `outer.inner` only if the plain name is taken."""
    row = {key: value for key, value in data.items() if not isinstance(value, Mapping)}
    for outer, nested in data.items():
        if isinstance(nested, Mapping):
            for key, value in nested.items():
                row[f"{outer}.{key}" if key in row or key in taken else key] = value
    return row


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """A column for every key of any row. A missing value is an empty cell."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text)
    if columns:
        writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Text read from a screen must not run as a formula in a spreadsheet."""
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = value.encode(errors="replace").decode().replace("\0", "")
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text

"""Finds the records in a whole table, as pandas' `to_json` lays one out."""

from typing import Any


def rows_of(entry: object) -> list[Any] | None:
    """The rows of a table in the layout "columns", "index", "split" or "table", or else None."""
    if type(entry) is not dict or not entry or type(entry.get("game")) is str:
        return None
    if all(type(value) is dict for value in entry.values()):
        if _names_hands(entry):
            labels = dict.fromkeys(label for column in entry.values() for label in column)
            # Each column has every label. Anything else could be far larger as rows.
            if any(len(column) != len(labels) for column in entry.values()):
                return None
            return [{key: column[label] for key, column in entry.items()} for label in labels]
        return list(entry.values()) if all(map(_names_hands, entry.values())) else None
    rows, columns = entry.get("data"), entry.get("columns")
    if type(rows) is not list:
        return None
    if "schema" in entry:
        return rows
    if type(columns) is list and all(type(key) is str for key in columns):
        is_whole = all(type(row) is list and len(row) == len(columns) for row in rows)
        return [dict(zip(columns, row, strict=True)) for row in rows] if is_whole else None
    return None


def _names_hands(members: dict[str, Any]) -> bool:
    return any(key.strip().lower() == "hands" for key in members)

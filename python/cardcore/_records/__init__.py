"""Deals as JSON records, and files of them."""

from cardcore._records.reading import read_records
from cardcore._records.record import from_record
from cardcore._records.view_record import view_from_record
from cardcore._records.writing import write_records

__all__ = ["from_record", "read_records", "view_from_record", "write_records"]

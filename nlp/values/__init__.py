"""Reads the values in any text: exact decimals with their unit and scale, alone or as a range."""

from nlp.values.reader import read_values
from nlp.values.separators import Convention
from nlp.values.value import MULTIPLE, PERCENT, Value

__all__ = ["MULTIPLE", "PERCENT", "Convention", "Value", "read_values"]

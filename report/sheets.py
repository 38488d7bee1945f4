"""Other people's text in a spreadsheet, where a cell that begins like a formula would be run."""

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def inert(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet could take it for a formula."""
    return f"'{cell}" if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_SIGNS) else cell

"""Keep text from running as a formula when a spreadsheet opens an export."""

import re

# A spreadsheet runs a cell that begins like a formula, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell

"""Work out a calculation that a model wrote. It is parsed, never executed, and the arithmetic is exact."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

MOST_CHARACTERS = 200
CALENDAR = frozenset(map(Fraction, (12, 52, 365)))

_SIGNS = str.maketrans("×x·÷−–", "***/--")
_TOKEN = re.compile(r"\s*(?:[$€£¥]?([0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|\.[0-9]+)\s*(%?)|([-+*/()]))")
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}
_NUDGE = Fraction(1009, 9973)


@dataclass(frozen=True, slots=True)
class Calculation:
    """Numbers and operators in postfix order."""

    steps: tuple[Fraction | str, ...]

    @property
    def operands(self) -> frozenset[Fraction]:
        """The numbers that it uses."""
        return frozenset(step for step in self.steps if isinstance(step, Fraction))

    def result(self, replaced: Mapping[Fraction, Fraction] | None = None) -> Fraction | None:
        """Its value, with some operands replaced if asked; None after a division by zero."""
        stack: list[Fraction] = []
        for step in self.steps:
            if isinstance(step, Fraction):
                stack.append((replaced or {}).get(step, step))
                continue
            right, left = stack.pop(), stack.pop()
            if step == "/" and not right:
                return None
            stack.append(_OPERATIONS[step](left, right))
        return stack[0]

    def depends_on(self, operand: Fraction) -> bool:
        """Whether the result moves with an operand. It does not in `12 * 29 / 29`."""
        return self.result({operand: operand + _NUDGE}) != self.result()


def parse_calculation(text: str) -> Calculation | None:
    """Read numbers, + − × ÷ and brackets; anything else gives None. `20%` is 0.2, and what follows `=` is ignored."""
    tokens = _tokens(text.partition("=")[0].translate(_SIGNS).strip()) if len(text) <= MOST_CHARACTERS else None
    steps: list[Fraction | str] = []
    pending: list[str] = []
    wants_operand = True
    for token in ["(", *(tokens or ()), ")"]:
        closed_too_often = bool(steps) and not pending
        if closed_too_often or wants_operand != (isinstance(token, Fraction) or token == "("):
            return None
        if isinstance(token, Fraction):
            steps.append(token)
        elif token == "(":
            pending.append(token)
        else:
            while pending[-1] != "(" and _PRECEDENCE[pending[-1]] >= _PRECEDENCE.get(token, 0):
                steps.append(pending.pop())
            if token == ")":
                pending.pop()
            else:
                pending.append(token)
        wants_operand = isinstance(token, str) and token != ")"
    return None if pending else Calculation(tuple(steps))


def _tokens(text: str) -> list[Fraction | str] | None:
    tokens: list[Fraction | str] = []
    position = 0
    while position < len(text):
        if not (match := _TOKEN.match(text, position)):
            return None
        number, percent, sign = match.groups()
        tokens.append(sign or Fraction(number.replace(",", "")) / (100 if percent else 1))
        position = match.end()
    return tokens


def calculate(
    text: str, *, quoted: Collection[Fraction], stated: Collection[Fraction], sought: Fraction
) -> Fraction | None:
    """The result of a calculation that keeps the rules of §8, else None.

    Operands are the `quoted` numbers, the sentence's other `stated` numbers, 12, 52 and 365; never the `sought`
    figure itself. A quoted number must affect the result, and a lone number is no calculation.
    """
    calculation = parse_calculation(text)
    if calculation is None or len(calculation.steps) == 1:
        return None
    from_quote = set(quoted) - {sought}
    if not calculation.operands <= from_quote | (set(stated) - {sought}) | CALENDAR:
        return None
    return calculation.result() if any(map(calculation.depends_on, calculation.operands & from_quote)) else None

"""What is certain of an expression for a pair with a common neighbour, where kx >= c, ky >= c and c >= 1."""

from lpgraph.scoring.formula import Call, Expression, parts

COUNT = Call("sum", (1.0,))

_POSITIVE = ("n", "m", "kbar", "kx", "ky", "kz")


def is_positive(expression: Expression) -> bool:
    """Whether it is plainly above 0, and far from overflow."""
    match expression:
        case float(number):
            return 1e-6 <= number <= 1e6
        case Call("+" | "-"):
            added, taken = _summands(expression)
            degrees = added.count("kx") + added.count("ky")
            outweighed = taken.count(COUNT) == len(taken) <= min(degrees, len(added) - 1)
            return outweighed and all(map(is_positive, added))
        case Call("*" | "/" | "min" | "max" | "sqrt" | "sum", arguments):
            return all(map(is_positive, arguments))
    return expression in _POSITIVE


def trend(expression: Expression) -> int | None:
    """1 if it never falls as ky grows, -1 if it never rises, 0 without ky, and None if that is not plain."""
    if not isinstance(expression, Call) or "ky" not in parts(expression):
        return int(expression == "ky")
    name, arguments = expression.name, expression.arguments
    scales = name in ("*", "/") and all(map(is_positive, arguments))
    trends = [trend(argument) for argument in arguments]
    if None in trends or not (scales or name in ("+", "-", "min", "max", "sqrt")):
        return None
    signs = (1, -1) if name in ("-", "/") else (1, 1)
    moving = {sign * each for sign, each in zip(signs, trends, strict=False) if each}
    return moving.pop() if len(moving) == 1 else None


def _summands(expression: Expression) -> tuple[list[Expression], list[Expression]]:
    """What is added, and what is taken away."""
    if not isinstance(expression, Call) or expression.name not in ("+", "-"):
        return [expression], []
    (added, taken), right = map(_summands, expression.arguments)
    more, less = right if expression.name == "+" else right[::-1]
    return added + more, taken + less

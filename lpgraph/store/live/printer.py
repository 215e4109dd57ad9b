"""A formula's expressions as Cypher, with the guards that the worker's kernel has. Values are floats."""

from collections.abc import Mapping

from lpgraph.scoring.formula import Call, Expression
from lpgraph.store.live.trend import is_positive
from lpgraph.store.queries import literal

# A guard names its operand twice. A longer one is bound to a variable, or nesting would double the text.
LONGEST_REPEATED = 48

_PLAIN = {
    "+": "{0} + {1}",
    "-": "{0} - {1}",
    "*": "{0} * {1}",
    "/": "{0} / {1}",
    "ln": "log({0})",
    "log2": "(log({0}) / log(2.0))",
    "sqrt": "sqrt({0})",
    "exp": "exp({0})",
    "abs": "abs({0})",
    "min": "CASE WHEN {0} < {1} THEN {0} ELSE {1} END",
    "max": "CASE WHEN {0} > {1} THEN {0} ELSE {1} END",
    "equal": "CASE WHEN {0} = {1} THEN 1.0 ELSE 0.0 END",
    "**": "CASE WHEN {0} = 0 AND {1} < 0 THEN 0.0 ELSE ({0}) ^ ({1}) END",
    # Cypher has no log1p. The second factor undoes the rounding of 1 + x.
    "log1p": "CASE WHEN 1 + {0} = 1 THEN {0} "
    "WHEN {0} > -1 THEN log(1 + {0}) * ({0} / (1 + {0} - 1)) ELSE 0.0 END",
}
# The test of the last operand under which the result is not 0.
_DOMAINS = {"/": "{1} <> 0", "ln": "{0} > 0", "log2": "{0} > 0", "sqrt": "{0} > 0"}
_ENCLOSING = ("ln", "log2", "sqrt", "exp", "abs")


def to_cypher(expression: Expression, names: Mapping[Expression, str], reached: bool) -> str:
    """`names` spells the constants, and the parts that are already variables.

    If the pair is `reached`, it has a common neighbour, and guards that cannot apply are left out.
    """
    if expression in names:
        return names[expression]
    if not isinstance(expression, Call):
        return expression if isinstance(expression, str) else literal(expression)
    form = _PLAIN[expression.name]
    if expression.name in _DOMAINS and not (reached and is_positive(expression.arguments[-1])):
        form = f"CASE WHEN {_DOMAINS[expression.name]} THEN {form} ELSE 0.0 END"
    operands, bindings = [], []
    for place, argument in enumerate(expression.arguments):
        text = to_cypher(argument, names, reached)
        if len(text) > LONGEST_REPEATED and form.count(f"{{{place}}}") > 1:
            bindings.append((variable := f"v{len(text)}_{place}", text))
            text = variable
        elif _is_infix(argument) and argument not in names and expression.name not in _ENCLOSING:
            text = f"({text})"
        operands.append(text)
    text = form.format(*operands)
    for variable, value in bindings:
        text = f"[{variable} IN [{value}] | {text}][0]"
    return text


def _is_infix(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.name in ("+", "-", "*", "/")

"""Figures, each with how far it can be trusted."""

import math
import operator
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from . import _native

_COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
_RATIONAL = {
    *(np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.remainder, np.power),
    *(np.negative, np.positive, np.absolute, np.square, np.minimum, np.maximum),
}
"""The functions of NumPy under which a fraction stays exact."""


def _in_floats(operation: Callable[[float, Any], Any], is_swapped: bool = False) -> Any:
    def apply(self: "Quantity", other: Any) -> Any:
        other = float(other) if isinstance(other, Quantity) else other
        return operation(other, float(self)) if is_swapped else operation(float(self), other)

    return apply


def _by_value(comparison: Callable[[Any, Any], bool]) -> Any:
    def compare(self: "Quantity", other: object) -> Any:
        if not isinstance(other, Real | Decimal):
            return NotImplemented
        return comparison(self._value, other._value if isinstance(other, Quantity) else other)

    return compare


class Quantity(Real):
    """A figure of any magnitude, with a guaranteed error bound.

    It prints the digits that its bound justifies, and compares as a number. Arithmetic with it
    gives plain floats. An exact one is also a `Fraction`, and stays exact in arithmetic.
    """

    def __init__(self, stored: bytes) -> None:
        self._stored = stored

    @property
    def error_bound(self) -> float:
        """A bound on |this − truth| / |truth|. It is 0 if the figure is exact or infinite."""
        return _native.error_bound(self._stored)

    @property
    def fraction(self) -> Fraction | None:
        """The exact value, or None if the figure is floating or infinite."""
        return None

    @property
    def decimal(self) -> Decimal:
        """The value at any magnitude, to 17 digits, or if exact to the context's precision."""
        return Decimal(_native.decimal(self._stored))

    def log10(self) -> float:
        """The decimal logarithm of the magnitude, which always fits a float."""
        return _native.logarithms([self._stored])[0]

    def log(self) -> float:
        """The natural logarithm of the magnitude."""
        return self.log10() * math.log(10)

    def __float__(self) -> float:
        """Raises OverflowError for a value that is too large or too small for a float."""
        try:
            return _native.doubles([self._stored], False)[0]
        except OverflowError as error:
            raise OverflowError(f"{error}; use its .decimal or .log10()") from None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """To NumPy it is a float, unless it is beyond their range."""
        return np.array(self._rounded if dtype is None else float(self), dtype)

    def __array_ufunc__(self, function: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Logarithms and comparisons work at any magnitude, and other functions in floats."""
        if function in (np.log, np.log10) and not options and isinstance(self._rounded, Decimal):
            return getattr(self, function.__name__)() if self > 0 else math.nan
        operands = (own._operand(function) if isinstance(own, Quantity) else own for own in inputs)
        return getattr(function, method)(*operands, **options)

    def _operand(self, function: np.ufunc) -> float | Decimal | Fraction:
        return self._value if function in _COMPARISONS else float(self)

    @property
    def _rounded(self) -> float | Decimal:
        try:
            return float(self)
        except OverflowError:
            return self.decimal

    @property
    def _value(self) -> float | Decimal | Fraction:
        return self._rounded

    def __str__(self) -> str:
        return _native.text(self._stored)

    def __repr__(self) -> str:
        return str(self)

    def __format__(self, spec: str) -> str:
        return format(self._rounded, spec) if spec else str(self)

    def __reduce__(self) -> tuple[Callable[[bytes], "Quantity"], tuple[bytes]]:
        return quantity, (self._stored,)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __int__(self) -> int:
        return int(self._value)

    def __trunc__(self) -> int:
        return int(self)

    def __floor__(self) -> int:
        return math.floor(self._value)

    def __ceil__(self) -> int:
        return math.ceil(self._value)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._value) if digits is None else round(float(self), digits)

    def __pos__(self) -> Any:
        return self

    def __neg__(self) -> Any:
        return -float(self)

    def __abs__(self) -> Any:
        return abs(float(self))

    __eq__ = _by_value(operator.eq)
    __lt__ = _by_value(operator.lt)
    __le__ = _by_value(operator.le)
    __gt__ = _by_value(operator.gt)
    __ge__ = _by_value(operator.ge)

    __add__ = _in_floats(operator.add)
    __sub__ = _in_floats(operator.sub)
    __mul__ = _in_floats(operator.mul)
    __truediv__ = _in_floats(operator.truediv)
    __floordiv__ = _in_floats(operator.floordiv)
    __mod__ = _in_floats(operator.mod)
    __pow__ = _in_floats(operator.pow)
    __radd__ = _in_floats(operator.add, is_swapped=True)
    __rsub__ = _in_floats(operator.sub, is_swapped=True)
    __rmul__ = _in_floats(operator.mul, is_swapped=True)
    __rtruediv__ = _in_floats(operator.truediv, is_swapped=True)
    __rfloordiv__ = _in_floats(operator.floordiv, is_swapped=True)
    __rmod__ = _in_floats(operator.mod, is_swapped=True)
    __rpow__ = _in_floats(operator.pow, is_swapped=True)


class Exact(Fraction, Quantity):  # type: ignore[misc]
    """A quantity without error."""

    def __init__(self, *_: object) -> None:
        self._stored = b"=%x/%x" % (self.numerator, self.denominator)

    @property
    def fraction(self) -> Fraction:
        """The same value as a plain `Fraction`."""
        return Fraction(self)

    @property
    def decimal(self) -> Decimal:
        """The value to the precision of the current context."""
        context = Context(getcontext().prec, Emin=MIN_EMIN, Emax=MAX_EMAX)
        return context.divide(self.numerator, self.denominator)

    @property
    def _value(self) -> Fraction:
        return self.fraction

    def _operand(self, function: np.ufunc) -> float | Decimal | Fraction:
        return self.fraction if function in _RATIONAL else super()._operand(function)

    # A fraction's own would give 0 for a tiny value, and refuse to print a long one.
    __float__ = Quantity.__float__
    __str__ = Quantity.__str__
    __repr__ = Quantity.__repr__
    __format__ = Quantity.__format__


def quantity(stored: bytes) -> Quantity:
    """The figure that the library has stored as these bytes."""
    if stored.startswith(b"="):
        return Exact(*(int(part, 16) for part in stored[1:].split(b"/")))
    return Quantity(stored)

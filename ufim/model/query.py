"""What a user asks for, checked on its own, before it meets any data."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from ufim.model.errors import UfimError, suggestion

DEFAULT_LIMIT = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Query:
    """The keywords of `ufim.mine`, which describes each."""

    min_support: float | None = None
    min_count: float | None = None
    top: int | None = None
    min_probability: float | None = None
    maximal: bool = False
    where: str | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    min_len: int = 1
    max_len: int | None = None
    limit: int = DEFAULT_LIMIT

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """From keywords that a user typed, where a misspelt one is their mistake."""
        known = [each.name for each in fields(cls)]
        if unknown := sorted(set(keywords) - set(known)):
            raise UfimError(f'There is no keyword "{unknown[0]}" here.{suggestion(unknown[0], known)}')
        return cls(**keywords)

    def __post_init__(self) -> None:
        for name in ("include", "exclude"):
            object.__setattr__(self, name, names_in(getattr(self, name)))
        if not isinstance(self.where, str | None):
            raise UfimError('where must be text, such as "avg(price) <= 25".')
        object.__setattr__(self, "where", self.where if self.where and self.where.strip() else None)
        self._check_threshold()
        for name in ("top", "min_len", "max_len", "limit"):
            value = getattr(self, name)
            if not (_is_whole(value) and value >= 1) and (value is not None or name in ("min_len", "limit")):
                raise UfimError(f"{name} must be a whole number of 1 or more, not {value!r}.")
        if self.max_len is not None and self.max_len < self.min_len:
            raise UfimError(f"max_len ({self.max_len}) is below min_len ({self.min_len}).")
        if both := sorted(set(self.include) & set(self.exclude)):
            raise UfimError(f'"{both[0]}" is in both include and exclude.')

    @property
    def restricts(self) -> bool:
        """Whether any condition on validity is set."""
        return bool(self.where or self.include or self.exclude or self.min_len > 1 or self.max_len)

    def unrestricted(self) -> Self:
        return replace(self, where=None, include=(), exclude=(), min_len=1, max_len=None)

    def keywords(self) -> dict[str, Any]:
        """The keywords that differ from their defaults."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}

    def _check_threshold(self) -> None:
        given = [name for name in ("min_support", "min_count", "top") if getattr(self, name) is not None]
        if len(given) != 1:
            raise UfimError(
                "Give exactly one threshold: min_support (a share of the transactions), min_count (a number of them) "
                "or top (how many itemsets)." + (f" These were given: {', '.join(given)}." if given else "")
            )
        share, count, tau = self.min_support, self.min_count, self.min_probability
        if share is not None and not (_is_number(share) and 0 < share <= 1):
            hint = f" For {share:g} transactions, use min_count." if _is_number(share) and share > 1 else ""
            raise UfimError(f"min_support is a share above 0 and at most 1, not {share!r}.{hint}")
        if count is not None and not (_is_number(count) and count > 0):
            raise UfimError(f"min_count is a number of transactions above 0, not {count!r}.")
        if tau is not None and not (_is_number(tau) and 0 < tau < 1):
            raise UfimError(f"min_probability must be above 0 and below 1, not {tau!r}.")
        if self.top is not None and (tau is not None or self.maximal):
            other = "maximal" if tau is None else "min_probability"
            raise UfimError(
                f"top ranks itemsets by expected support, so it cannot go with {other}. Use min_support or min_count."
            )


def names_in(given: Any) -> tuple[str, ...]:
    """One item or several, as text."""
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(dict.fromkeys(map(str, given if several else [given])))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)

"""pandas, Polars and Arrow frames and Parquet files, as a plain Polars frame.

In a plain frame, a column holds numbers, truths, text or times without a zone, or lists of numbers or text.
"""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.limits import check_size
from ufim.formats.values import is_absent, name_of, tidy
from ufim.model.errors import UfimError
from ufim.model.words import shown

_BYTES_PER_CELL = 4
_CONTAINERS = (list, tuple, set, frozenset, np.ndarray, Mapping)
_LIBRARY_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def plain_frame(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame_of(frame.lazy().collect())
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        return frame_of(_from_pandas(frame))
    if hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "dtype"):
        import pyarrow as pa

        return frame_of(_from_arrow(pa.table(frame)))
    advice = " For a matrix, use Database.from_matrix." * hasattr(frame, "shape")
    raise UfimError(f"Expected a pandas or Polars data frame, or an Arrow table, not {type(frame).__name__}.{advice}")


def parquet_frame(data: bytes) -> pl.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(io.BytesIO(data))
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        check_size(max(sum(group.total_byte_size for group in groups), cells * _BYTES_PER_CELL))
        table = file.read()
    except (pa.ArrowException, OSError):
        raise UfimError("The Parquet file is damaged or cut short.") from None
    return frame_of(_from_arrow(table))


def frame_of(columns: Iterable[pl.Series]) -> pl.DataFrame:
    flat = [each for column in columns for each in _flattened(column)]
    names = column_names([each.name for each in flat])
    return pl.DataFrame([column.alias(name) for column, name in zip(flat, names, strict=True)])


def column_names(header: Sequence[str]) -> list[str]:
    """A column without a name is called by its place."""
    names = [name or f"column_{at}" for at, name in enumerate(tidy(pl.Series(header, dtype=pl.String)), 1)]
    for name, count in Counter(names).items():
        if count > 1:
            raise UfimError(f"{count} columns are named {shown(name)}. Give each its own name.")
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            raise UfimError(f"A column cannot be named {shown(name)}, which Polars takes for a pattern. Rename it.")
    return names


def series_of(name: str, values: Any) -> pl.Series:
    """Python objects as a column. Values of mixed types become text, and pairs become an item and a probability."""
    import pyarrow as pa

    try:
        return _from_arrow_column(name, pa.array(values, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
        spelled = [_as_text(value) for value in values]
    try:
        return _from_arrow_column(name, pa.array(spelled))
    except pa.ArrowException:
        raise UfimError(f"The column {shown(name)} mixes single values, lists or mappings.") from None


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name_of(key): _as_text(each) for key, each in value.items()}
    if not isinstance(value, _CONTAINERS):
        return None if is_absent(value) else name_of(value).encode(errors="replace").decode()
    if len(value) and all(isinstance(each, list | tuple) and len(each) == 2 for each in value):
        return [{"key": name_of(item), "value": name_of(chance)} for item, chance in value]
    if len({isinstance(each, _CONTAINERS) for each in value if not is_absent(each)}) > 1:
        raise UfimError(f"The cell {shown(value)} is neither a list of items, nor one of items with probabilities.")
    return [_as_text(each) for each in value]


def _from_pandas(frame: Any) -> Iterator[pl.Series]:
    """An index that says something becomes the first columns."""
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if name not in frame.columns and (name is not None or frame.index.nlevels > 1 or values.dtype.kind not in "iu"):
            yield _from_pandas_column("" if name is None else name_of(name), values.to_series())
    for name, values in frame.items():
        yield _from_pandas_column(name_of(name), values)


def _from_pandas_column(name: str, values: Any) -> pl.Series:
    if values.dtype == "category":
        values = values.astype(object)
    if str(values.dtype).startswith("period"):
        values = values.dt.to_timestamp()
    elif str(values.dtype).startswith("interval"):
        values = values.astype(str).where(values.notna())
    return series_of(name, np.asarray(values) if "Sparse" in str(values.dtype) else values)


def _from_arrow(table: Any) -> Iterator[pl.Series]:
    about = table.schema.pandas_metadata or {"index_columns": [], "columns": []}
    has_index = any(isinstance(each, str) for each in about["index_columns"])
    if has_index or any(
        b"ARROW:extension:name" in (field.metadata or ()) for field in table.schema if about["columns"]
    ):
        return _from_pandas(table.to_pandas())  # only pandas knows what it has stored there
    return map(_from_arrow_column, table.column_names, table.columns)


def _from_arrow_column(name: str, values: Any) -> pl.Series:
    if getattr(values.type, "extension_name", "").startswith("pandas."):
        return _from_pandas_column(name, values.to_pandas())
    if getattr(values.type, "tz", None):  # Polars knows no zones like +05:30
        import pyarrow.compute as pc

        values = pc.strftime(values, "%Y-%m-%d %H:%M:%S%z")
    try:
        return pl.Series(values).alias(name)
    except _LIBRARY_ERRORS:
        raise UfimError(f"The column {shown(name)} has the type {values.type}, which cannot be read.") from None


def _flattened(column: pl.Series) -> Iterator[pl.Series]:
    """Plain columns for one of any type. Each field of a struct becomes a column."""
    kind, name = column.dtype, column.name
    if kind == pl.Object:
        yield from _flattened(series_of(name, column.to_list()))
    elif isinstance(kind, pl.Struct):
        for inner in column.struct.unnest():
            yield from _flattened(inner)
    elif isinstance(kind, pl.Map):
        yield from _flattened(column.map.entries())
    elif isinstance(kind, pl.Array):
        yield from _flattened(column.arr.to_list())
    elif isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct):
        for field in kind.inner.fields:
            renamed = {"key": name, "value": "probability"}.get(field.name, field.name)
            yield from _flattened(column.list.eval(pl.element().struct.field(field.name)).alias(renamed))
    elif isinstance(kind, pl.List):
        if not kind.inner.is_nested():  # lists of lists, such as an outline's points, hold no items
            yield _plain(column, kind.inner, pl.List)
    else:
        yield _plain(column, kind, lambda inner: inner)


def _plain(column: pl.Series, kind: Any, wrapped: Any) -> pl.Series:
    if isinstance(kind, pl.Datetime) and kind.time_zone and column.dtype == kind:
        return column.dt.to_string("%Y-%m-%d %H:%M:%S%.f%z")
    if kind.is_float() or kind == pl.Decimal:
        # By way of text, so that a float32's 0.7 is 0.7 and not 0.699999988.
        exact = column if kind == pl.Float64 else column.cast(wrapped(pl.String)).cast(wrapped(pl.Float64))
        return exact.fill_nan(None) if exact.dtype == pl.Float64 else exact
    if kind.is_integer() or kind in (pl.Boolean, pl.String, pl.Date, pl.Datetime, pl.Duration):
        return column
    try:
        return column.cast(wrapped(pl.String))
    except _LIBRARY_ERRORS:
        return column.clear(len(column)).cast(wrapped(pl.String), strict=False)  # such as an image's bytes

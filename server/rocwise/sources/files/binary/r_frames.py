"""The data frames in R's .rds and .RData files. No R code is run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from rocwise.core.read_options import ReadOptions
from rocwise.core.workspace import Limits
from rocwise.plugin import InputError, find_label, wording
from rocwise.sources.files.binary.epochs import R_DATE, R_TIME
from rocwise.sources.files.binary.worker import read_apart, wrong_encoding
from rocwise.sources.files.header import best_match
from rocwise.sources.layout import Layout, Request
from rocwise.sources.parsing.cells import Cells, spelt
from rocwise.sources.table import Table

# The files are compressed, and rdata makes a Python object of every text.
_BYTES_HELD_PER_BYTE = 50


class _Labelled(NamedTuple):
    """A column of the package haven: codes, and the labels of some."""

    codes: Any
    labels: dict[str, str]


@dataclass(kw_only=True)
class RTable(Table):
    columns: list[pa.Array]

    @classmethod
    def open_all(
        cls, path: Path, wanted: Collection[str], options: ReadOptions, limits: Limits
    ) -> list["RTable"]:
        """The one frame that has the wanted names or, with none wanted, every frame."""
        expected = _BYTES_HELD_PER_BYTE * path.stat().st_size
        frames = read_apart(partial(_read, path, options.encoding), expected, limits)
        if not frames:
            raise InputError("The file holds no data frame. In R, save one with saveRDS().")
        names = [wording.shown(frame.layout.sheet or "") for frame in frames]
        if options.sheet is not None:
            return [frames[find_label(options.sheet, names, "read_options.sheet")]]
        if not wanted or len(frames) == 1:
            return frames
        fitting = [each for each in frames if not best_match([each.layout.names], wanted)[0]]
        if len(fitting) != 1:
            raise InputError(
                f"The file holds the data frames {wording.listing(map(wording.quoted, names))}. "
                "Choose one with `read_options.sheet`; describe_data shows what each holds."
            )
        return fitting

    @classmethod
    def of(cls, columns: Any, attributes: Mapping[str, Any]) -> Self:
        # rdata keeps the last of namesakes. They stay in the layout, which refuses to find them.
        names = attributes.get("names", ())
        numbering = attributes["row.names"]
        rows = abs(int(numbering[1])) if np.ma.is_masked(numbering) else len(numbering)
        vectors = [columns[name] for name in names]
        return cls(
            layout=Layout(tuple(map(spelt, names))),
            value_labels={
                at: each.labels for at, each in enumerate(vectors) if isinstance(each, _Labelled)
            },
            columns=[_array(getattr(each, "codes", each), rows) for each in vectors],
        )

    def batches(self, requests: Sequence[Request]) -> Iterator[list[Cells]]:
        yield [self._cells(*request) for request in requests]

    def _cells(self, position: int, form: str) -> Cells:
        if form == "labels" and (labels := self.value_labels.get(position)):
            codes = map(spelt, self.columns[position].to_pylist())
            return [labels.get(code, code) for code in codes]
        return self.columns[position]


def _read(path: Path, encoding: str | None) -> list[RTable]:
    """This runs in a worker process."""
    import rdata

    constructors: dict[Any, Any] = {
        "data.frame": RTable.of,
        "factor": _factor,
        "haven_labelled": _labelled,
        "integer64": lambda bits, _: np.ma.masked_equal(np.asarray(bits).view(np.int64), -(2**63)),
        "Date": lambda days, _: R_DATE.read(_floats(days)),
        "POSIXct": lambda seconds, attributes: R_TIME.read(
            _floats(seconds), str(attributes.get("tzone", [""])[0]) or None
        ),
    }
    parsed = rdata.parser.parse_file(path)
    encoding = encoding or parsed.extra.encoding or "utf-8"
    convert = partial(
        rdata.conversion.convert, constructor_dict=constructors, default_encoding=encoding
    )
    frames = []
    # Only the frames are converted, since rdata fails on some objects, such as functions.
    for tag, saved in list(_pairs(parsed.object)) or [(None, parsed.object)]:
        attributes = {convert(name): value for name, value in _pairs(saved.attributes)}
        if "class" in attributes and "data.frame" in convert(attributes["class"]):
            try:
                frames.append(frame := convert(saved))
            except UnicodeError:
                raise wrong_encoding() from None
            if tag is not None:
                frame.layout = Layout(frame.layout.names, sheet=spelt(convert(tag)))
                frame.notes.append(f"The data frame {wording.quoted(frame.layout.sheet)} was read.")
    return [frame for frame in frames if frame.columns]


def _pairs(node: Any) -> Iterator[tuple[Any, Any]]:
    """The names and values of a pairlist, in which R keeps a workspace and attributes alike."""
    while node is not None and node.info.type.name == "LIST":
        yield node.tag, node.value[0]
        node = node.value[1]


def _floats(vector: Any) -> Any:
    return np.ma.filled(np.ma.asarray(vector, dtype=np.float64), np.nan)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> pa.Array:
    levels = _array(attributes["levels"], len(attributes["levels"]))
    return levels.take(pa.array(_floats(codes) - 1, from_pandas=True).cast(pa.int32()))


def _labelled(codes: Any, attributes: Mapping[str, Any]) -> _Labelled:
    named: Any = attributes.get("labels")
    # rdata keeps the names of numbers only.
    pairs = named.to_series().items() if hasattr(named, "to_series") else ()
    labels = {spelt(code): spelt(label) for label, code in pairs if spelt(code)}
    if "na_values" in attributes or "na_range" in attributes:
        low, high = attributes.get("na_range", (np.nan, np.nan))
        is_gap = np.isin(codes, attributes.get("na_values", ()))
        if codes.dtype.kind in "if":
            is_gap |= np.asarray((codes >= low) & (codes <= high))
        codes = np.ma.masked_where(is_gap, codes)
    return _Labelled(codes, labels)


def _array(vector: Any, rows: int) -> pa.Array:
    if isinstance(vector, pa.Array):
        array = vector
    elif getattr(vector, "size", None) != rows or vector.dtype.kind == "c":
        array = pa.repeat("(nested)", rows)
    elif vector.dtype.kind in "biuf":
        array = pa.array(np.ma.ravel(vector), from_pandas=True)  # scale() makes a matrix
    else:
        cells = np.ma.ravel(vector).tolist()
        if any(isinstance(cell, bytes) for cell in cells):
            raise wrong_encoding()
        array = pa.array(cells, pa.large_string())
    if len(array) != rows:
        raise ValueError("its columns differ in length")
    return array

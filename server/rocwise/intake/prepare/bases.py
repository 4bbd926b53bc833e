"""The table before any step, as a frame: from a source in memory, or from one in an engine."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import narwhals as nw
import numpy as np
import pyarrow as pa

from rocwise.intake.ledger import Ledger
from rocwise.intake.missing import Missing
from rocwise.intake.prepare.relation import Call, Field, Relation, Shaped, number, only_if
from rocwise.intake.scores import refuse_words
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.databases.source import DatabaseSource
from rocwise.sources.files.formats import explaining_faults
from rocwise.sources.gathering import checked_batches
from rocwise.sources.layout import Request
from rocwise.sources.local import LocalSource
from rocwise.sources.parsing import arrow
from rocwise.sources.parsing.cells import Cells, as_text, spelt
from rocwise.sources.parsing.columns import LabelColumn, NumberColumn
from rocwise.sources.source import Need


class _Base(Relation):
    def _codes_by_name(self, position: int, labels: Any = None) -> Missing | None:
        """Applied at once, since a step may merge this column into another."""
        given = self.call.arguments.missing_values
        if not isinstance(given, dict) or not any(
            self.layout.has(name) and self.layout.find(name) == position for name in given
        ):
            return None
        return replace(self.call.missing(self.layout, position), value_labels=labels or {})


class LocalBase(_Base):
    def __init__(self, call: Call, source: LocalSource, mentioned: str) -> None:
        """Of several sheets, it takes the one with most of the columns that are `mentioned`."""
        tables, mentioned = source.tables(), mentioned.casefold()
        hits = [sum(label_key(name) in mentioned for name in each.layout.names) for each in tables]
        if hits.count(max(hits)) > 1:
            sheets = wording.listing(wording.quoted(each.layout.sheet or "") for each in tables)
            raise InputError(f"{source.title} has the sheets {sheets}. Set `read_options.sheet`.")
        self._table = tables[hits.index(max(hits))]
        if tables[1:]:
            options = source.options.model_copy(update={"sheet": self._table.layout.sheet})
            source = replace(source, options=options)
        self.call, self.layout, self._source = call, self._table.layout, source
        self.is_in_order = not isinstance(source.content, tuple)

    def select(self, fields: Collection[Field]) -> Shaped:
        keys = [each for each in fields if each.form == "keys"]
        others = [each for each in fields if each.form != "keys"]
        columns = dict(zip(keys, self._stored(keys), strict=True)) if keys else {}
        value_labels = self._table.value_labels
        notes, warnings = self._table.notes, self._table.warnings
        if others := others or ([] if keys else [Field(0, "numbers")]):
            needs = [cast(Need, (self.layout.names[at], form)) for at, form in others]
            extract = self._source.extract(needs)
            notes, warnings = [*extract.notes], [*extract.warnings]
            value_labels = {at: extract.value_labels(self.layout.names[at]) for at, _ in others}
            for each, (name, form) in zip(others, needs, strict=True):
                codes = self._codes_by_name(each.position, value_labels[each.position])
                if form == "labels":
                    columns[each] = _labels(extract.labels(name), codes)
                else:
                    columns[each] = self._numbers(each.position, extract.numbers(name), codes)
        self.call.note(notes)
        self.call.warnings += [each for each in warnings if each not in self.call.warnings]
        table = pa.table({each.alias: column for each, column in columns.items()})
        return Shaped(
            nw.from_native(table),
            len(table),
            {at: each for at, each in value_labels.items() if each},
        )

    def _stored(self, keys: Sequence[Field]) -> list[pa.ChunkedArray]:
        """Without spelling out each of what may be millions of different numbers."""
        with explaining_faults(self._source.title):
            requests = [Request(each.position, "labels") for each in keys]
            batches = [
                [*map(_key_cells, batch)]
                for batch in checked_batches(self._table, requests, self.call.limits)
            ]
        columns = []
        for at in range(len(keys)):
            chunks = [batch[at] for batch in batches] or [arrow.from_texts([])]
            is_mixed = len({chunk.type for chunk in chunks}) > 1
            column = pa.chunked_array([*map(as_text, chunks)] if is_mixed else chunks)
            columns.append(column if pa.types.is_integer(column.type) else _whole_if_plain(column))
        return columns

    def _numbers(self, position: int, column: NumberColumn, codes: Missing | None) -> pa.Array:
        refuse_words(self.name(position), column, [], Ledger(len(column.values)), "")
        levels = getattr(self.call.arguments, "score_levels", None) or ()
        missing = self.call.missing(self.layout, position).sparing(levels)
        words = set(np.unique(column.words.codes).tolist()) - {*missing.word_codes(column)}
        gaps = codes.among_numbers(column) if codes else np.isnan(column.values)
        if not words:
            gaps |= np.isnan(column.values) if codes else False
            return pa.array(column.values, mask=gaps if gaps.any() else None)
        texts = [
            ""
            if code not in words
            else text.replace(",", ".")
            if code in column.bounds and column.decimal == ","
            else text
            for code, text in enumerate(column.words.texts)
        ]
        # Each row's place among the numbers, or after them among the words.
        places = np.arange(len(gaps))
        places[column.word_rows] = len(gaps) + column.words.codes.astype(np.intp)
        numbers = as_text(arrow.from_numpy(np.where(gaps, np.nan, column.values)))
        return pa.concat_arrays([numbers, arrow.from_texts(texts)]).take(places).cast(pa.string())


def _labels(column: LabelColumn, codes: Missing | None) -> pa.Array:
    gaps = set(codes.label_codes(column) if codes else ())
    texts = ["" if code in gaps else text for code, text in enumerate(column.texts)]
    indices = column.codes.astype(np.min_scalar_type(-len(texts)), copy=False)
    return pa.DictionaryArray.from_arrays(indices, pa.array(texts, pa.string()), safe=False)


def _key_cells(cells: Cells) -> pa.Array:
    if isinstance(cells, list):
        cells = arrow.from_texts([*map(spelt, cells)])
    array = arrow.from_numpy(cells) if isinstance(cells, np.ndarray) else cells
    return array if pa.types.is_integer(array.type) else as_text(array)


def _whole_if_plain(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers match several times as fast. Only if each reads back as written, unlike 007."""
    with suppress(pa.ArrowInvalid):
        numbers = texts.cast(pa.int64())
        if numbers.cast(texts.type).equals(texts):
            return numbers
    return texts


class EngineBase(_Base):
    def __init__(self, call: Call, source: DatabaseSource) -> None:
        self.call, self.layout, self._source = call, source.layout, source

    def select(self, fields: Collection[Field]) -> Shaped:
        source, fields = self._source, fields or [Field(0, "labels")]
        frame = nw.from_native(
            source.table.select(**{each.alias: self._cells(each) for each in fields})
        )
        for each in fields:
            if each.form != "keys" and (codes := self._codes_by_name(each.position)):
                is_code = (
                    each.column.cast(nw.String)
                    .str.to_lowercase()
                    .is_in([*map(label_key, codes.given)] or [""])
                )
                if frame.collect_schema()[each.alias].is_numeric():
                    is_code = nw.any_horizontal(
                        nw.lit(False),
                        *(each.column == number(code) for code in codes.numbers()),
                        ignore_nulls=False,
                    )
                frame = frame.with_columns(only_if(~is_code, each.column).alias(each.alias))
        return Shaped(frame, source.count(source.table), {})

    def _cells(self, field: Field) -> Any:
        cells = self._source.cells(
            Request(field.position, "numbers" if field.form == "numbers" else "labels")
        )
        if cells.type().is_boolean():
            return (
                cells.cast("int32").cast("float64")
                if field.form == "numbers"
                else cells.cast("string")
            )
        # A REAL of 0.13 then equals the 0.13 of an expression, as it does in a file.
        return cells.cast("string").cast("float64") if cells.type().is_float32() else cells

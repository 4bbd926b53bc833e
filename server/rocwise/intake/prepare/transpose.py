"""`transpose`: for a matrix with a row for each marker and a column for each sample."""

from collections.abc import Collection

import narwhals as nw
import numpy as np
import pyarrow as pa

from rocwise.core.steps import Transpose
from rocwise.intake import disclosure, names
from rocwise.intake.missing import number_in
from rocwise.intake.prepare.relation import Field, Shaped, Stage
from rocwise.plugin import InputError, checkpoint, wording
from rocwise.plugin.labels import label_key
from rocwise.sources.layout import Layout
from rocwise.sources.parsing.cells import as_text

SAMPLE = "sample"


class Transposed(Stage):
    step: Transpose

    def plan(self) -> Layout:
        if self.call.query:
            raise InputError(
                "A database cannot transpose a table. Export it to a file, or use `spread`."
            )
        self._key = Field(self.parent.layout.find(self.step.transpose), "labels")
        shaped, name = self.parent.select([self._key]), self.parent.name(self._key.position)
        self.call.limits.enforce("columns", shaped.rows, "The result's column count")
        self._markers = self._names(shaped)
        keys = [*map(label_key, self._markers)]
        # Each becomes a column's name, which any answer may show.
        is_private = (
            names.is_identifier(name)
            or names.is_free_text(name)
            or any(len(key) > disclosure.LONGEST_LABEL for key in keys)
        )
        if is_private or all(number_in(key) is not None for key in keys):
            raise InputError(
                f"`{name}` looks like identifiers, free text or measurements. It must name the "
                "marker in each row, as `gene` or `probe` does."
            )
        if "" in keys or len({SAMPLE, *keys}) <= len(keys):
            raise InputError(
                f'`{name}` must name each row once, and none "{SAMPLE}". Merge the rows of one '
                "name with `summarise`, or map another column."
            )
        return Layout((SAMPLE, *self._markers))

    def run(self, fields: Collection[Field]) -> Shaped:
        samples = [
            Field(at, "numbers")
            for at in range(len(self.parent.layout.names))
            if at != self._key.position
        ]
        if not samples:
            raise InputError("The table has no other column, and so no samples.")
        shaped = self.parent.select([self._key, *samples])
        row_of = {marker: row for row, marker in enumerate(self._names(shaped))}
        table = shaped.frame.to_native()
        cells = [table[each.alias].combine_chunks() for each in samples]
        if len({each.type for each in cells}) > 1:
            cells = [*map(as_text, cells)]
        every_cell, starts = pa.concat_arrays(cells), np.arange(len(samples)) * shaped.rows
        columns = {
            "sample": pa.array([self.parent.layout.names[each.position] for each in samples])
        }
        for each in fields:
            checkpoint()
            columns[each.alias] = (
                every_cell.take(starts + row_of[self._markers[each.position - 1]])
                if each.position
                else columns["sample"]
            )
        name = self.parent.name(self._key.position)
        words = (
            f"The table was transposed: its {wording.count(shaped.rows, 'row')} became a column "
            f"for each {name}, and its other columns {wording.count(len(samples), 'row')}."
        )
        self.record(shaped.rows, len(samples), words, [name])
        return Shaped(nw.from_native(pa.table(columns)), len(samples), {})

    def _names(self, shaped: Shaped) -> list[str]:
        return [
            (text or "").strip() for text in shaped.frame[self._key.alias].cast(nw.String).to_list()
        ]

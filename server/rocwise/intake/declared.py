"""Applies `missing_values` and `keep_values` to the columns that they are meant for."""

from collections.abc import Mapping, Sequence

from rocwise.core.arguments import CohortArguments, TableArguments
from rocwise.intake import names
from rocwise.intake.missing import Missing
from rocwise.plugin import InputError, wording
from rocwise.plugin.labels import label_key
from rocwise.plugin.roles import Kind
from rocwise.sources.layout import Layout


class Declared:
    """What a call declares of each column of one table."""

    def __init__(
        self,
        arguments: TableArguments,
        layout: Layout,
        value_labels: Mapping[int, Mapping[str, str]] | None = None,
    ) -> None:
        self._layout, self._value_labels = layout, value_labels or {}
        self._missing = self._by_position(arguments.missing_values)
        self._kept = self._by_position(arguments.keep_values)
        mapped = arguments.column_mapping.mapped if isinstance(arguments, CohortArguments) else []
        self._kinds: dict[int, set[Kind]] = {}
        for each in mapped:
            self._kinds.setdefault(layout.find(each.column), set()).add(each.kind)
        for position in self._missing.keys() & self._kept.keys():
            kept = {*map(label_key, self._kept[position])}
            if both := [each for each in self._missing[position] if label_key(each) in kept]:
                raise InputError(
                    f"{wording.quoted(both[0])} is in both `missing_values` and `keep_values`. "
                    "Keep it in one."
                )

    def is_identifier(self, position: int) -> bool:
        kinds = self._kinds.get(position, set())
        if kinds - {"identifier", "count", "weight"}:
            return False
        return "identifier" in kinds or names.is_identifier(self._layout.names[position])

    def missing(self, position: int) -> Missing:
        labels = self._value_labels.get(position, {})
        # 99 is as good a count, weight or a patient's number, as any other.
        is_exempt = bool({"count", "weight"} & self._kinds.get(position, set()))
        is_exempt |= self.is_identifier(position)
        is_exempt |= position in self._layout.computed
        given = self._missing.get(position, () if is_exempt else self._missing.get(None, ()))
        kept = {*map(label_key, self._kept.get(position, self._kept.get(None, ())))}
        for pair in labels.items():
            if not kept.isdisjoint(map(label_key, pair)):
                kept.update(map(label_key, pair))
        # What is said of this column outranks what is said of all.
        if position not in self._missing:
            given = [each for each in given if label_key(each) not in kept]
        return Missing(tuple(given), frozenset(kept), labels).sparing(kept)

    def _by_position(
        self, given: Sequence[str] | Mapping[str, Sequence[str]]
    ) -> dict[int | None, Sequence[str]]:
        """None stands for all columns."""
        if isinstance(given, Mapping):
            layout = self._layout
            return {
                layout.find(name): values
                for name, values in given.items()
                if layout.has(name) or name not in layout.former_names
            }
        return {None: given}

"""Reads columns as the readers hand them over, before any role is applied."""

from rocwise.tables.reading import read_extract
from rocwise.workspace import Workspace
from tests.loading import arguments_for


def extract(table, needs=(("y", "labels"), ("s", "numbers")), **given):
    return read_extract(arguments_for(table, **given), Workspace.local(), needs)


def texts(table, name, **given):
    column = extract(table, [(name, "labels")], **given).labels(name)
    return [column.texts[code] for code in column.codes]

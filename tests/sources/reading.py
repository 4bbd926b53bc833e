"""Reads columns as the readers hand them over, before any role is applied."""

from rocwise.core.workspace import Workspace
from rocwise.sources.local import LocalSource
from tests.loading import arguments_for


def extract(table, needs=(("y", "labels"), ("s", "numbers")), **given):
    return LocalSource.find(arguments_for(table, **given), Workspace.local()).extract(needs)


def texts(table, name, **given):
    column = extract(table, [(name, "labels")], **given).labels(name)
    return [column.texts[code] for code in column.codes]

"""Chooses the source that a call's `data` or `csv` names."""

from contextlib import AbstractContextManager, nullcontext

from rocwise.core.arguments import TableArguments
from rocwise.core.workspace import Workspace
from rocwise.sources.databases import address_of
from rocwise.sources.databases.source import DatabaseSource, open_database
from rocwise.sources.local import LocalSource


def open_source(
    arguments: TableArguments, workspace: Workspace
) -> AbstractContextManager[LocalSource | DatabaseSource]:
    if address := address_of(arguments.data, workspace):
        return open_database(address, arguments, workspace)
    return nullcontext(LocalSource.find(arguments, workspace))

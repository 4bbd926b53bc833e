"""Tables in databases.

Importing it loads neither numerics nor Ibis, which is optional.
"""

from typing import Any, NamedTuple

from rocwise.core.workspace import Workspace


class Address(NamedTuple):
    connection: str
    table: str


def address_of(data: Any, workspace: Workspace) -> Address | None:
    """The parts of `NAME:table`, if `data` is that."""
    if not isinstance(data, str):
        return None
    name, colon, table = data.partition(":")
    return Address(name.lower(), table) if colon and name.lower() in workspace.connections else None

"""The tables at hand."""

from collections import Counter
from contextlib import closing
from itertools import islice, takewhile
from pathlib import Path

from rocwise import examples
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError, wording
from rocwise.sources.databases.database import Database
from rocwise.sources.files.locate import entries, is_table
from rocwise.tools.describe_data.answer import Description, TableFile

MOST_SEARCHED = 200_000


def list_tables(name: str | None, workspace: Workspace) -> Description:
    walk = entries(workspace)
    found: Counter[str] = Counter()
    for root, path in islice(walk, MOST_SEARCHED):
        parts = path.relative_to(root).parts
        # Files in folders named key=value are parts of one table, which their top folder is.
        table = Path(*takewhile(lambda part: "=" not in part, parts[:-1]))
        table = Path(*parts) if table.parts == parts[:-1] else table
        # With several folders, only a full path is sure to name one file.
        data = str(root / table if len(workspace.data_dirs) > 1 else table)
        if _is_wanted(data, name) and is_table(path, workspace):
            found[data] += path.stat().st_size
    matching = f" with {wording.quoted(name)} in the name" if name else ""
    sentences = [f"The data folders hold {wording.count(len(found), 'table')}{matching}."]
    if not workspace.data_dirs:
        sentences = ["This server has no data folder; `--data-dir` sets one."]
    if next(walk, None):
        sentences.append(f"The search stopped after {MOST_SEARCHED:,} files.")
    tables = [TableFile(data=data, bytes=size) for data, size in found.items()]
    for connection in workspace.connections:
        try:
            with closing(Database(connection, workspace)) as database:
                held = [f"{connection}:{table}" for table in database.table_names()]
        except InputError as error:  # one database that is down must not hide the rest
            sentences.append(f"The tables of `{connection}` are not listed. {error}")
            continue
        held = [data for data in held if _is_wanted(data, name)]
        sentences.append(f"`{connection}` holds {wording.count(len(held), 'table')}{matching}.")
        tables += [TableFile(data=data) for data in held]
    sentences.append("Give a table or an example as `data`, or a small table as text in `csv`.")
    return Description(
        narrative=" ".join(sentences),
        tables=tables,
        total_tables=len(tables),
        examples=[
            TableFile(data=data, about=about) for data, about in examples.DESCRIPTIONS.items()
        ],
    )


def _is_wanted(data: str, name: str | None) -> bool:
    return (name or "").casefold() in data.casefold() and data.isprintable()

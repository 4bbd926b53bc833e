"""`rocwise serve`: the server's settings, from flags and the environment."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

from rocwise.calls.registry import Registry
from rocwise.cli.parser import Parser, connections
from rocwise.serving import logs
from rocwise.serving.admission import LONG_CALLS, Admission
from rocwise.serving.server import build_server
from rocwise.serving.stdio import serve_stdio
from rocwise.workspace import REPORTS_FOLDER, Workspace


def serve(words: list[str]) -> None:
    parsed = _parser().parse(words)
    workspace = _workspace(parsed)
    logs.configure()
    with redirect_stdout(sys.stderr):  # a plugin that prints must not write on the wire
        registry = Registry.discover()
    serve_stdio(build_server(registry, workspace, Admission(parsed.long_calls)))


def _parser() -> Parser:
    parser = Parser("serve", "Serve MCP on stdio, or on Streamable HTTP.")
    parser.add_argument(
        "--data-dir",
        action="append",
        type=_folder,
        default=[],
        metavar="DIR",
        help="A folder whose tables may be read. Repeat for several. Default: on stdio the "
        "working directory, unless it is the root or the home folder; over HTTP none.",
    )
    parser.add_argument(
        "--output-dir",
        type=_absolute,
        metavar="DIR",
        help=f"Where reports are saved. Default: on stdio {REPORTS_FOLDER} in the first data "
        "folder; over HTTP none.",
    )
    parser.add_connection_flag()
    parser.add_argument(
        "--long-calls",
        type=int,
        default=LONG_CALLS,
        metavar="N",
        help=f"How many long calls may run at once. Default {LONG_CALLS}.",
    )
    parser.set_defaults(http=False)
    return parser


def _workspace(parsed: argparse.Namespace) -> Workspace:
    data_dirs, output_dir = parsed.data_dir, parsed.output_dir
    if not parsed.http:
        # Hosts start a server just anywhere, and from these it would read all that the user has.
        if not data_dirs and not Path.home().resolve().is_relative_to(here := Path.cwd().resolve()):
            data_dirs = [here]
        if data_dirs and not output_dir:
            output_dir = data_dirs[0] / REPORTS_FOLDER
    return Workspace(tuple(data_dirs), output_dir, connections=connections(parsed.connection))


def _absolute(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _folder(text: str) -> Path:
    if not (path := _absolute(text)).is_dir():
        raise argparse.ArgumentTypeError(f"{path} is not a folder.")
    return path

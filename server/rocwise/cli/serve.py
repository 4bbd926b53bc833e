"""`rocwise serve`: the server's settings, from flags and the environment."""

import argparse
import gc
from pathlib import Path

from rocwise.cli.parser import Parser
from rocwise.core.command import flag_name
from rocwise.core.workspace import REPORTS_FOLDER, Workspace, connections
from rocwise.serving import DEFAULT_HOST, DEFAULT_PORT, TOKEN_VARIABLE, logs
from rocwise.serving.admission import LONG_CALLS, Admission
from rocwise.serving.server import build_server
from rocwise.serving.stdio import serve_stdio
from rocwise.tools.discovery import discover_tools

# The flags that would be ignored without another.
NEEDS = {
    "host": "http",
    "port": "http",
    "allowed_host": "http",
    "issuer": "http",
    "public_url": "issuer",
    "audience": "issuer",
    "scope": "issuer",
}


def serve(words: list[str]) -> None:
    parsed = parse(words)
    workspace = workspace_of(parsed)
    logs.configure()
    server = build_server(discover_tools(), workspace, Admission(parsed.long_calls))
    # Collection was off for the start. What that made lives on, so no later one need visit it.
    gc.freeze()
    gc.enable()
    if parsed.http:
        # A client on stdio should not wait for the cryptography that these import.
        from rocwise.cli.endpoint import endpoint_of
        from rocwise.serving.http import serve_http

        serve_http(server, endpoint_of(parsed))
    else:
        serve_stdio(server)


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser("serve", "Serve MCP on stdio, or on Streamable HTTP.")
    _add_workspace_flags(parser)
    _add_http_flags(parser)
    parsed = parser.parse(words)
    for name, needed in NEEDS.items():
        if getattr(parsed, name) is not None and not getattr(parsed, needed):
            parser.error(f"{flag_name(name)} applies only with {flag_name(needed)}.")
    if parsed.long_calls < 1:
        parser.error("--long-calls must be 1 or more.")
    return parsed


def workspace_of(parsed: argparse.Namespace) -> Workspace:
    data_dirs, output_dir = parsed.data_dir, parsed.output_dir
    if not parsed.http:
        # Hosts start a server just anywhere, and from these it would read all that the user has.
        here = Path.cwd().resolve()
        if not (data_dirs or here == here.parent or Path.home().resolve().is_relative_to(here)):
            data_dirs = [here]
        if data_dirs and not output_dir:
            output_dir = data_dirs[0] / REPORTS_FOLDER
    return Workspace(tuple(data_dirs), output_dir, connections=connections(parsed.connection))


def _add_workspace_flags(parser: Parser) -> None:
    parser.add_argument(
        "--data-dir",
        action="extend",
        nargs="+",
        type=_folder,
        default=[],
        metavar="DIR",
        help="Folders whose tables may be read. Default: on stdio the working directory, unless "
        "it is the root or the home folder; over HTTP none.",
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


def _add_http_flags(parser: Parser) -> None:
    add = parser.add_argument_group(
        "HTTP",
        f"Beyond loopback the server needs --allowed-host, and either a bearer token in "
        f"{TOKEN_VARIABLE} or --issuer.",
    ).add_argument
    add("--http", action="store_true", help="Serve at /mcp, with a health check at /health.")
    add("--host", help=f"The address to listen on. Default {DEFAULT_HOST}.")
    add("--port", type=int, metavar="N", help=f"Default {DEFAULT_PORT}; 0 takes a free one.")
    add("--allowed-host", action="append", metavar="NAME", help="A name that clients may use.")
    add("--issuer", metavar="URL", help="Accept JWTs from this OAuth issuer.")
    add("--public-url", metavar="URL", help="The URL that clients connect to, ending in /mcp.")
    add("--audience", help="The `aud` that tokens must have. Default: the public URL.")
    add("--scope", action="append", help="A scope that tokens must have.")


def _absolute(text: str) -> Path:
    # An unset variable in a client's settings would otherwise open the working directory.
    if not text:
        raise argparse.ArgumentTypeError("the folder's name is empty.")
    return Path(text).expanduser().resolve()


def _folder(text: str) -> Path:
    if not (path := _absolute(text)).is_dir():
        raise argparse.ArgumentTypeError(f"{path} is not a folder.")
    return path

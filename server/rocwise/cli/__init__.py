"""The `rocwise` command."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence

from rocwise.cli.escapes import printable
from rocwise.cli.requirements import UnmetError
from rocwise.core.validation import suggest
from rocwise.plugin import InputError
from rocwise.version import __version__

HELP = """\
usage: rocwise [serve] [OPTION]...     serve MCP to an assistant, on stdio or HTTP
       rocwise run TOOL [OPTION]...    run one tool and print its answer
       rocwise --version

ROC analysis for assistants and pipelines.
`rocwise serve --help` lists the server's options, and `rocwise run --help` the tools."""

FAILED = 1
BAD_INPUT = 2
UNMET = 3
# As a shell reports the signals SIGINT and SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal takes every label
    try:
        _dispatch(sys.argv[1:] if words is None else list(words))
        sys.stdout.flush()
    except InputError as error:
        print(f"rocwise: {printable(str(error))}", file=sys.stderr)
        return BAD_INPUT
    except UnmetError as error:
        print(*(f"rocwise: {printable(line)}" for line in error.args), sep="\n", file=sys.stderr)
        return UNMET
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python would flush stdout once more as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        print(f"rocwise: {printable(_fault(error))}", file=sys.stderr)
        return FAILED
    return 0


def _fault(error: Exception) -> str:
    """The kind and the place. The message is left out, since it can quote a cell or a password."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"Internal error: {type(error).__name__} at {place.filename}:{place.lineno}."


def _dispatch(words: list[str]) -> None:
    # Each command is imported on its own: `run` needs no MCP, and `serve` no terminal.
    match words:
        case ["-h" | "--help"]:
            print(HELP)
        case ["--version"]:
            print(f"rocwise {__version__}")
        case ["run", *rest]:
            from rocwise.cli.run import run

            run(rest)
        case [first, *_] if first != "serve" and not first.startswith("-"):
            raise InputError(
                f"There is no command `{first}`.{suggest(first, ['run', 'serve'])} "
                "Use `rocwise run TOOL` or `rocwise serve`."
            )
        case ["serve", *rest] | [*rest]:
            gc.disable()  # collecting amid imports takes a tenth of the start; `serve` resumes it
            from rocwise.cli.serve import serve

            serve(rest)

"""The MCP server, whatever the transport."""

from dataclasses import dataclass
from typing import Any, get_args

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.apps import EXTENSION_ID, client_supports_apps
from mcp.server.caching import CacheableMethod, CacheHint

from rocwise.core.workspace import Workspace
from rocwise.display.app import CARD_DATA_TOOL
from rocwise.plugin import InputError, wording
from rocwise.serving import prompts
from rocwise.serving.admission import Admission
from rocwise.serving.calling import call_tool
from rocwise.serving.listing import listed
from rocwise.serving.resources import Resources
from rocwise.serving.warming import Warmth, warming
from rocwise.tools.card_data import card_data_tool
from rocwise.tools.registry import Registry
from rocwise.version import __version__

Context = ServerRequestContext[Warmth]

INSTRUCTIONS = """\
ROC analysis of a table that has a true outcome and one or more scores.

- Start with describe_data: with no arguments it lists the tables at hand, and for one table its \
columns and labels. example:breast_cancer is always there.
- Pass a file by its path in `data`. Files attached to a chat do not reach this server; send a \
small table as text in `csv`.
- The positive class and the direction of a score are never guessed. If they are not plain, ask.
- Map the study's design: `time` for follow-up, `cluster` for a subject with several rows, \
`weight` for a survey, `reader`, `fold`, and `group` for centres or months. If an answer opens \
with a mapping to send, send it before you quote any figure.
- Derive, join and reshape with `prepare`, and edit no file. A panel's `formula` goes there too.
- Quote figures from `narrative` and `values` with their intervals, and pass on every warning. \
Do not work out further figures yourself.
- `advice` is for you: act on it, and do not read it out.
- Figures at a cutoff chosen on the same rows are optimistic: follow optimal_cutoff with \
optimism_correct. Predictive values hold only at the prevalence that they name.
- For a paper, give readable names and units in `labels`, and end with save_report.
- An error names the argument that mends it. Mend it and call again."""

# What is listed changes only when the server restarts.
FRESH = CacheHint(ttl_ms=60_000)


def build_server(registry: Registry, workspace: Workspace, admission: Admission) -> Server[Any]:
    # The card's own tool is for no other skin, so it is in no other registry.
    served = Registry({**registry.tools, CARD_DATA_TOOL: card_data_tool(registry)})
    listing = [listed(tool) for tool in served.tools.values()]
    tools, resources = _Tools(served, listing, workspace, admission), Resources()
    schemas = {name: tool.input_schema for name, tool in served.tools.items()}
    server = Server(
        "rocwise",
        version=__version__,
        instructions=_instructions(registry),
        cache_hints=dict.fromkeys(get_args(CacheableMethod), FRESH),
        lifespan=lambda _: warming(registry.tools.values()),
        # Without this, the SDK would list every tool to check each HTTP call's headers.
        get_tool_input_schema=schemas.get,
        on_list_tools=tools.listed,
        on_call_tool=tools.call,
        on_list_prompts=prompts.list_prompts,
        on_get_prompt=prompts.get_prompt,
        on_list_resources=resources.listed,
        on_list_resource_templates=resources.templates,
        on_read_resource=resources.read,
    )
    server.extensions[EXTENSION_ID] = {}
    return server


@dataclass(frozen=True)
class _Tools:
    registry: Registry
    listing: list[types.Tool]
    workspace: Workspace
    admission: Admission

    async def listed(self, context: Context, _params: Any) -> types.ListToolsResult:
        # Over stateless HTTP, a client of an older revision cannot say what it can do.
        may_show_cards = context.session.client_capabilities is None or client_supports_apps(
            context
        )
        return types.ListToolsResult(
            tools=[each for each in self.listing if may_show_cards or each.name != CARD_DATA_TOOL]
        )

    async def call(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            tool = self.registry.find(params.name)
        except InputError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        await context.lifespan_context.imported()
        arguments = params.arguments or {}
        return await call_tool(tool, arguments, self.workspace, self.admission, context)


def _instructions(registry: Registry) -> str:
    if not registry.problems:
        return INSTRUCTIONS
    # Hosts hide the log, so the assistant is the one who can tell the user.
    failed = wording.count(len(registry.problems), "installed plugin")
    return f"{INSTRUCTIONS}\n- {failed} could not be loaded. `rocwise run --help` says why."

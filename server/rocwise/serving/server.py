"""The MCP server, whatever the transport."""

from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from rocwise.calls.registry import Registry
from rocwise.calls.tool import Tool
from rocwise.plugin import InputError
from rocwise.serving.admission import Admission
from rocwise.serving.calling import call_tool
from rocwise.serving.warming import Warmth, warming
from rocwise.version import __version__
from rocwise.workspace import Workspace

Context = ServerRequestContext[Warmth]


def build_server(registry: Registry, workspace: Workspace, admission: Admission) -> Server[Any]:
    listed = [_listed(tool) for tool in registry.tools.values()]

    async def list_tools(_context: Context, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            tool = registry.find(params.name)
        except InputError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        await context.lifespan_context.imported()
        return await call_tool(tool, params.arguments or {}, workspace, admission, context)

    return Server(
        "rocwise",
        version=__version__,
        lifespan=lambda _: warming(registry.tools.values()),
        on_list_tools=list_tools,
        on_call_tool=call,
    )


def _listed(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=tool.output_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=not tool.writes_files,
            destructive_hint=False,
            idempotent_hint=not tool.writes_files,
            open_world_hint=False,
        ),
    )

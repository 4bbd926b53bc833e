"""The one resource: the page on which a host shows an analysis as an interactive card."""

from typing import Any

import anyio
from anyio import to_thread
from mcp import MCPError, types
from mcp.server.apps import APP_MIME_TYPE

from rocwise.display.app import APP_URI, app_html
from rocwise.display.images import rendered

PAGE = types.Resource(
    uri=APP_URI,
    name="cards",
    description="Shows the result of an analysis as interactive cards.",
    mime_type=APP_MIME_TYPE,
)


class Resources:
    def __init__(self) -> None:
        self._html = ""
        self._making = anyio.Lock()

    async def listed(self, _context: Any, _params: Any) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[PAGE])

    async def templates(self, _context: Any, _params: Any) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read(
        self, _context: Any, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != APP_URI:
            message = f"There is no such resource. The only one is {APP_URI}."
            raise MCPError(types.INVALID_PARAMS, message, {"uri": params.uri})
        async with self._making:
            self._html = self._html or await to_thread.run_sync(rendered, app_html)
        page = types.TextResourceContents(uri=APP_URI, mime_type=APP_MIME_TYPE, text=self._html)
        return types.ReadResourceResult(contents=[page])

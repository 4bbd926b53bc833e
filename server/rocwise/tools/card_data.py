"""`card_data`, which only the MCP server offers."""

from rocwise.core.tool import Tool
from rocwise.display.app import CARD_DATA_TOOL
from rocwise.display.payload import CardData
from rocwise.tools.nested import AnalysisCall
from rocwise.tools.registry import Registry


def card_data_tool(registry: Registry) -> Tool:
    """The tool by which a card asks for what its host did not pass on. Not for the model."""
    return Tool(
        name=CARD_DATA_TOOL,
        title="Card data",
        description="Used by the interactive card to fetch its own content. Not for assistants.",
        arguments=AnalysisCall,
        answer=CardData,
        run=lambda call, workspace: CardData.of(call.run(registry, workspace)),
    )

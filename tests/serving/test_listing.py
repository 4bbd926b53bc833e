import jsonschema
import pytest
from mcp import types

import rocwise
from rocwise.serving.listing import listed
from tests.contract import examples

LISTED = {name: listed(tool) for name, tool in examples.TOOLS.items()}


def test_the_list_leaves_room_in_an_assistants_context():
    def size(**options):
        result = types.ListToolsResult(tools=[*LISTED.values()])
        return len(result.model_dump_json(by_alias=True, exclude_none=True, **options))

    assert size() < 99_000  # the rest is for the card's own tool
    assert size(exclude={"tools": {"__all__": {"output_schema"}}}) < 57_300


@pytest.mark.parametrize(
    "call", {call[0]: call for call in examples.CALLS}.values(), ids=examples.name
)
def test_a_call_and_its_answer_fit_the_listed_schemas(call):
    table, tool = examples.table(), LISTED[call[0]]
    jsonschema.validate(examples.arguments(call, "table.csv"), tool.input_schema)
    report = rocwise.run(call[0], **examples.arguments(call, table)).structured()
    jsonschema.validate(report, tool.output_schema)
    assert (
        report["values"].keys() <= tool.output_schema["properties"]["values"]["properties"].keys()
    )

from dataclasses import replace

import jsonschema
import pytest

from rocwise.core.workspace import Workspace
from rocwise.plugin import Model, Result
from rocwise.tools.analyse import tool_of
from tests.serving.toys import echo


class TextCard(Model):
    stars: int


class Rated(Result):
    card: TextCard


def test_a_plugins_model_may_share_a_name_with_one_of_the_hosts():
    analysis = replace(
        echo,
        result=Rated,
        compute=lambda *_: Rated(card=TextCard(stars=3)),
        narrate=lambda *_: ["Good."],
        cards=lambda *_: [],
    )
    tool = tool_of(analysis)
    report = tool.call({}, Workspace()).structured()
    jsonschema.validate(report, tool.output_schema)
    with pytest.raises(jsonschema.ValidationError, match="stars"):
        jsonschema.validate(report | {"values": {"card": {}}}, tool.output_schema)

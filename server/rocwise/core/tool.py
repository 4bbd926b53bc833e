"""A tool as MCP, the command line and Python all see it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

from rocwise.core import markdown, schema
from rocwise.core.validation import validate
from rocwise.core.workspace import Workspace
from rocwise.plugin import InputError, Model

# Clients cut longer results. It holds for the text and for the structured result, each.
MOST_CHARACTERS = 20_000


class Answer(Model):
    """What a tool returns."""

    narrative: str

    @abstractmethod
    def text(self) -> str:
        """Markdown that stands alone, since some clients show the model nothing else."""

    def structured(self) -> dict[str, Any]:
        """JSON that stands alone, since other clients show the model nothing else."""
        return self.model_dump(mode="json")


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type[Model]
    answer: type[Answer]
    # Takes an instance of `arguments`.
    run: Callable[[Any, Workspace], Answer]
    writes_files: bool = False
    numerics: ModuleType | None = None

    @cached_property
    def input_schema(self) -> schema.Schema:
        return schema.input_schema(self.arguments)

    @cached_property
    def output_schema(self) -> schema.Schema:
        return schema.output_schema(self.answer)

    def call(self, arguments: Mapping[str, Any], workspace: Workspace) -> Answer:
        """The one way in which a call is run."""
        try:
            return self.run(validate(self.arguments, self.input_schema, arguments), workspace)
        except InputError as error:
            # Any message may hold the user's text, and clients render it as Markdown.
            error.args = (markdown.inert(str(error)),)
            raise

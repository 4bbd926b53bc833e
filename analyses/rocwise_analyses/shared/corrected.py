"""A figure that the data flatter, before and after allowing for that."""

import math
from typing import Self

from pydantic import Field

from rocwise.plugin import Model, finite, wording

FORMS = ["Apparent", "Optimism", "Corrected", "Held out"]


class Corrected(Model):
    apparent: float | None
    optimism: float | None
    corrected: float | None = Field(description="Apparent minus optimism, within the possible.")
    held_out: float | None = Field(description="On cases left out of all that was learnt.")

    @classmethod
    def of(
        cls,
        apparent: float,
        optimism: float,
        held_out: float,
        is_share: bool = True,
        **more: object,
    ) -> Self:
        corrected = apparent - optimism
        if is_share and math.isfinite(corrected):
            corrected = min(1, max(0, corrected))
        figures = map(finite, (apparent, optimism, corrected, held_out))
        return cls.model_validate(dict(zip(Corrected.model_fields, figures, strict=True)) | more)

    def cells(self, style: wording.Formatter = wording.number) -> list[str]:
        """Under the headings `FORMS`."""
        return [*map(style, (self.apparent, self.optimism, self.corrected, self.held_out))]

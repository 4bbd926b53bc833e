"""The models from which an analysis declares its options."""

from pydantic import Field

from rocwise.plugin.errors import InputError
from rocwise.plugin.results import Model

FEWEST_RESAMPLES = 100
# Under this many in a class, every figure gets a caution.
SMALL_CLASS = 10


class Options(Model):
    """The arguments of an analysis beyond its data."""

    def refuse_ignored(self, *names: str, needs: str) -> None:
        """Refuse these options if the caller gave them; `needs` says what would use them."""
        for name in names:
            if name in self.model_fields_set:
                raise InputError(
                    f"`{name}` would be ignored: it applies only with {needs}. "
                    "Remove it, or ask for that."
                )


class IntervalOptions(Options):
    confidence: float = Field(0.95, ge=0.5, le=0.9999)


class ResamplingOptions(IntervalOptions):
    resamples: int = Field(2000, ge=FEWEST_RESAMPLES)
    seed: int = Field(1, ge=0)

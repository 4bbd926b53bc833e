"""The switch from our defaults to the published methods."""

from pydantic import Field

from rocwise.plugin import InputError, IntervalOptions


class ConventionalOptions(IntervalOptions):
    conventional: bool = Field(False, description="Published methods only.")

    def refuse_our_own(self, option: str, *own: str) -> None:
        """Refuse one of these choices beside `conventional`, if the caller named it."""
        choice = getattr(self, option)
        if self.conventional and option in self.model_fields_set and choice in own:
            raise InputError(
                f'`{option}: "{choice}"` is a method of our own, and `conventional` asks for the '
                "published one. Leave out one of the two."
            )

"""The one error that reaches a caller."""


class InputError(ValueError):
    """A call that cannot be answered. The message names the cause and the argument to mend."""

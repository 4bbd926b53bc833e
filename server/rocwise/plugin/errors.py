"""The one error that reaches a caller word for word."""


class InputError(ValueError):
    """A call that cannot be answered. The message names the cause and the argument to mend."""

"""What every layer above shares: arguments, tools, Reports, and the limits of a call."""

"""The path of a call: find the tool, check its arguments, run it, assemble the answer."""

"""Where tables come from. Files, text, frames and databases all give columns by name."""

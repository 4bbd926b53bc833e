"""Shows a Report: as a picture, an interactive card, a saved page and a notebook cell."""

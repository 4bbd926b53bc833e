"""The evidence in docs/validation.md. Each module runs as `python -m validation.NAME`."""

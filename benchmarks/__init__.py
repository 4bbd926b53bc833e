"""The figures in docs/performance.md. Each module runs as `python -m benchmarks.NAME`."""

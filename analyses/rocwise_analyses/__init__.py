"""The built-in analyses, one module for each tool."""

"""The tools: running an analysis, describe_data and save_report, and how they are found."""

"""Reading and writing the JSONL and CSV files that users exchange with Firstday."""

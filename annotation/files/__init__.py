"""Reading and writing the tables that users exchange with Firstday: JSON, CSV and xlsx, plain or packed."""

"""Card files as CSV, for tuning in a spreadsheet, and back with nothing lost."""

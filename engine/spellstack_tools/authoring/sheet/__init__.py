"""Exports card files as CSV for a spreadsheet, and imports the edits with nothing lost."""

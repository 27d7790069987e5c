"""How the tools present results: JSON, CSV, HTML and progress bars."""

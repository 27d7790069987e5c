"""How the tools present results: on a terminal, and as JSON, CSV and HTML."""

"""Code that several folders of tests share. The scripts in bench/ use some of it too."""

PATIENCE = 120  # Seconds. Only so that something broken fails a test instead of hanging it.

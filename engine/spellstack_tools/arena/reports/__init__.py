"""From a results file to figures, words, a page and CSV."""

"""The rules of thumb that guide a search: see docs/search.md. No rule depends on them."""

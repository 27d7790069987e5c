"""What the evaluator works out about a position. No rule depends on them."""

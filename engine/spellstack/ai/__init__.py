"""What bots and searches ask of the engine: evaluators and rollouts."""

"""The built-in bots' thinking: evaluators, rollouts, trials of options, and the search."""

"""The numbered prompt of `spellstack play --plain`: words only, and no rules."""

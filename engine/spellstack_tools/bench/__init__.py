"""The measurements behind `spellstack bench`."""

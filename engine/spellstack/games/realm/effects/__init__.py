"""The verbs, selectors and conditions that only the cards of the Realm have."""

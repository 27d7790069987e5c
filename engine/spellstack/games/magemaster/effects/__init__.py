"""The verbs, selectors and conditions that only the cards of Mage Master have."""

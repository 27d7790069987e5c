"""The verbs and keywords that only the cards of Metamancers use."""

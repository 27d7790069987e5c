"""What the card author's commands do, apart from their printing."""

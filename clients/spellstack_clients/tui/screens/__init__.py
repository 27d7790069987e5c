"""What a person sees, and what their keys and clicks do."""

"""What the full screen and the numbered prompt share: wording, narration and auto-passing."""

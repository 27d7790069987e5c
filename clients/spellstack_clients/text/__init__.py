"""The words for views, cards and events that the full screen and plain text share."""

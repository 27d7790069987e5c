"""The gRPC edge: turns calls into work for the hall, and its news into messages."""

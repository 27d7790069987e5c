"""The gRPC layer: turns calls into work for the table manager, and its updates into messages."""

"""msgspec structs straight to and from protobuf's bytes, for what is sent at every choice.

Copying a notice into the protobuf library's messages, and out again, takes longer than all the
rest of an answer. So this small part of the format is compiled, as the kernel is. It is driven by
the generated descriptors, and tests hold it to the library. Nothing that a client sends is read
with it.
"""

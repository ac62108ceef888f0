"""One set of handlers, and the two transports that reach them."""

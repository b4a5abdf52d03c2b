"""What a client needs to talk to the daemon. It imports nothing heavier than msgpack."""

VERSION = "0.2.0"
PROTOCOL = 1

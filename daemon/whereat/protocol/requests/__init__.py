"""The parameters of the socket's methods, as frozen dataclasses that the server validates against."""

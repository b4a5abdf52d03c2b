"""The handlers, by area. Every module here is loaded, so a new one needs no entry elsewhere."""

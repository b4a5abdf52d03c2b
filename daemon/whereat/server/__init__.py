"""The socket, dispatch and the daemon's life."""

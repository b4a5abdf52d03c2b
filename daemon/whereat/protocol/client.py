"""The way in for a Python program: `connect().call(method, params)`."""

from whereat.protocol.connection import Client, is_outdated, running

__all__ = ["Client", "connect", "is_outdated", "running"]


def connect() -> Client:
    """A connection to the daemon, which is started, or replaced if it is older than this client."""
    client = running()
    if client and not is_outdated(client):
        return client
    if client:
        client.close()
    from whereat.protocol import launch

    return launch.start()

"""The code browser. Its pages call only an `Access`, so they reach nothing that the API does not."""

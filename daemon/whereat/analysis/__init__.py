"""Bytes to text, and text to chunks, symbols, references and terms. Pure: no git, SQL or sockets."""

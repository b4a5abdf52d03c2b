"""The language server: an adapter between an editor and the daemon's socket."""

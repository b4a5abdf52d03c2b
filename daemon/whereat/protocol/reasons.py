"""Why a file is not indexed. Programs read these words in `status`."""

from enum import StrEnum


class Reason(StrEnum):
    ABSENT = "not downloaded"
    BINARY = "binary"
    BROKEN = "broken"
    ENCRYPTED = "encrypted"
    EXCLUDED = "excluded by settings"
    FAILED = "analysis failed"
    IGNORED = "ignored"
    LFS_POINTER = "LFS pointer"
    LINK = "symbolic link"
    MISSING = "no such file"
    NESTED = "a repository of its own"
    NOT_CHECKED_OUT = "submodule not checked out"
    NO_EXTRA = "needs the extra whereat[documents]"
    NOT_REGULAR = "not a regular file"
    OUTSIDE = "outside the root"
    PENDING = "not analysed yet"
    SCANNED = "scanned, or without text"
    SECRET = "may hold secrets"
    SPARSE = "outside the sparse checkout"
    TOO_LARGE = "too large"
    TOO_SLOW = "reading took too long"
    UNREADABLE = "unreadable"

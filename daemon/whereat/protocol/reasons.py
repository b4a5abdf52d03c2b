"""Why a file is not indexed. Programs read these words in `status`."""

from enum import StrEnum


class Reason(StrEnum):
    ABSENT = "not downloaded"
    BINARY = "binary"
    EXCLUDED = "excluded by settings"
    FAILED = "analysis failed"
    IGNORED = "ignored"
    LFS_POINTER = "LFS pointer"
    LINK = "symbolic link"
    MISSING = "no such file"
    NESTED = "a repository of its own"
    NOT_CHECKED_OUT = "submodule not checked out"
    NOT_REGULAR = "not a regular file"
    OUTSIDE = "outside the root"
    PENDING = "not analysed yet"
    SECRET = "may hold secrets"
    SPARSE = "outside the sparse checkout"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"

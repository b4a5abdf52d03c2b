"""A FUSE file system over a folder that, as a Mac's does, keeps each name's spelling and takes any other."""

import os
import sys
import unicodedata

import mfusepy


def folded(name):
    return unicodedata.normalize("NFD", name).casefold()


class Caseless(mfusepy.Operations):
    use_ns = True

    def __init__(self, store):
        self.store = store

    def real(self, path):
        found = self.store
        for name in filter(None, path.split("/")):
            names = os.listdir(found) if os.path.isdir(found) else []
            found += "/" + next((each for each in names if folded(each) == folded(name)), name)
        return found

    def getattr(self, path, fh=None):
        found = os.lstat(self.real(path))
        plain = {f"st_{key}": getattr(found, f"st_{key}") for key in ("mode", "ino", "nlink", "size", "uid")}
        return plain | {f"st_{key}time": getattr(found, f"st_{key}time_ns") for key in "amc"}

    def readdir(self, path, fh):
        return [(name, self.getattr(f"{path}/{name}"), 0) for name in os.listdir(self.real(path))]

    def create(self, path, mode, flags):
        return os.open(self.real(path), flags, mode)

    def open(self, path, flags):
        return os.open(self.real(path), flags)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def release(self, path, fh):
        os.close(fh)

    def truncate(self, path, length, fh=None):
        os.truncate(self.real(path), length)

    def chmod(self, path, mode):
        os.chmod(self.real(path), mode)

    def mkdir(self, path, mode):
        os.mkdir(self.real(path), mode)

    def rmdir(self, path):
        os.rmdir(self.real(path))

    def unlink(self, path):
        os.unlink(self.real(path))

    def rename(self, old, new):
        source, target = self.real(old), self.real(new)
        os.rename(
            source, f"{os.path.dirname(target)}/{os.path.basename(new)}" if source == target else target
        )


if __name__ == "__main__":
    uncached = dict.fromkeys(("entry_timeout", "attr_timeout", "negative_timeout"), 0)
    mfusepy.FUSE(
        Caseless(sys.argv[1]), sys.argv[2], foreground=True, nothreads=True, use_ino=True, **uncached
    )

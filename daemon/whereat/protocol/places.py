"""Where one daemon keeps its socket, settings, indexes, data and log."""

import os
import stat
import zlib

from whereat.protocol.errors import WhereatError

# macOS allows 104 bytes for a socket's path, and Linux 108.
_LONGEST_SOCKET_PATH = 100


def home() -> str | None:
    """The folder that WHEREAT_HOME names, if it is set."""
    value = os.environ.get("WHEREAT_HOME")
    return os.path.realpath(os.path.expanduser(value)) if value else None


def _folder(platform_name: str, inside_home: str) -> str:
    if top := home():
        return os.path.normpath(os.path.join(top, inside_home))
    import platformdirs

    return str(getattr(platformdirs.PlatformDirs("whereat"), platform_name))


def config_file() -> str:
    return os.path.join(_folder("user_config_dir", "."), "config.toml")


def cache_folder() -> str:
    """Indexes: all that can be made again."""
    return _folder("user_cache_dir", "cache")


def data_folder() -> str:
    """What the user would lose: names of repositories and collections, the pool, keys."""
    return _folder("user_data_dir", "data")


def log_file() -> str:
    return os.path.join(_folder("user_log_dir", "logs"), "daemon.log")


def stop_marker() -> str:
    """A file that exists from `daemon stop` to the next start, and keeps hooks from starting a daemon."""
    return os.path.join(data_folder(), "stopped")


def socket_path() -> str:
    """The daemon's socket. It ignores XDG_RUNTIME_DIR and TMPDIR, which editors and agents often lack."""
    top = home()
    if top and len(os.fsencode(inside := os.path.join(top, "run", "daemon.sock"))) <= _LONGEST_SOCKET_PATH:
        return inside
    name = f"{zlib.crc32(os.fsencode(top or os.path.expanduser('~'))):08x}.sock"
    shared, runtime = f"/tmp/whereat-{os.getuid()}/{name}", f"/run/user/{os.getuid()}"
    # A daemon that started before the first login has no runtime folder, and must still be found after it.
    if os.path.exists(shared) or not os.access(runtime, os.W_OK):
        return shared
    return f"{runtime}/whereat/{name}"


def make_private(folder: str) -> None:
    """Create a folder that only this user can enter, and refuse one that is somebody else's."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError as error:
        raise WhereatError(
            "unavailable",
            f"Cannot create {folder}: {error.strerror}.",
            "Set WHEREAT_HOME to a folder that you can write to.",
        ) from error
    if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode):
        raise WhereatError(
            "unavailable",
            f"{folder} is not a folder of your own.",
            "Remove it, or set WHEREAT_HOME to a short path that you own.",
        )
    if status.st_mode & 0o077:
        os.chmod(folder, 0o700)


def unwritable(folder: str, reason: str | None) -> WhereatError:
    return WhereatError(
        "unavailable",
        f"Cannot write in {folder}: {reason}.",
        "Make it and all in it yours and writable, or set WHEREAT_HOME to a folder that is.",
    )


def variable_digests() -> dict[str, int]:
    """A checksum of each WHEREAT_* variable, to compare two processes' settings without showing keys."""
    return {
        name: zlib.crc32(os.fsencode(value))
        for name, value in os.environ.items()
        if name.startswith("WHEREAT_") and name != "WHEREAT_HOME"
    }

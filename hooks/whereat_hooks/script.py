"""The one shell script that all hooks run, kept in the data folder, and the line that runs it."""

import shlex
import shutil
import sys
from pathlib import Path

from whereat.protocol import environment, places
from whereat.protocol.replacing import replace_file

MARK = "# whereat's line"


def location() -> Path:
    return Path(places.data_folder(), "hooks", "notify.sh")


def write() -> None:
    """Record this Python, this home and the daemon's variables, which a GUI's or an agent's git may lack."""
    home = places.home()
    settings = [
        f"python={shlex.quote(sys.executable)}",
        f"claims={shlex.quote(str(location().parent))}",
        f"export WHEREAT_HOME={shlex.quote(home)}" if home else "unset WHEREAT_HOME",
        *(
            f'[ -n "${{{name}+set}}" ] || export {name}={shlex.quote(value)}'
            for name, value in environment.to_record().items()
            if name != "WHEREAT_HOME" and name.isidentifier()
        ),
    ]
    text = Path(__file__).with_name("notify.sh").read_text().replace("@SETTINGS@", "\n".join(settings))
    places.make_private(places.data_folder())
    replace_file(str(location()), text.encode(errors="surrogateescape"))


def remove() -> None:
    shutil.rmtree(location().parent, ignore_errors=True)


def line() -> str:
    """A shell command that prints nothing, reads nothing and always succeeds, even with whereat gone."""
    return f"/bin/sh {shlex.quote(str(location()))} </dev/null >/dev/null 2>&1 || : {MARK}"

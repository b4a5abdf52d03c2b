"""On each system and Python that the README names, an installer finds a wheel of everything.

uv and pip take the newest version that has a wheel for the system or has source, which they then compile. So
it is not enough that some older version has a wheel. One resolution for all systems lists the newest.
"""

import itertools
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.utils import parse_wheel_filename

CHECKOUT = Path(__file__).parents[2]
PYTHONS = range(11, 16)
GLIBC = 28


def systems():
    """Each one's name, the values of its markers, and the platforms of the wheels that it takes."""
    for version, machine in itertools.product((13, 14, 15), ("x86_64", "arm64")):
        kernel = f"Darwin Kernel Version {version + 9}.6.0"
        markers = {"sys_platform": "darwin", "platform_system": "Darwin", "platform_version": kernel}
        platforms = list(tags.mac_platforms((version, 0), machine))
        yield f"macOS {version} {machine}", markers | {"platform_machine": machine}, platforms
    for machine in ("x86_64", "aarch64"):
        markers = {"sys_platform": "linux", "platform_system": "Linux", "platform_version": "#1 SMP"}
        kinds = ["manylinux1", "manylinux2014", *(f"manylinux_2_{minor}" for minor in range(5, GLIBC + 1))]
        yield f"Linux {machine}", markers | {"platform_machine": machine}, [f"{k}_{machine}" for k in kinds]


def applies(package, markers):
    return "marker" not in package or Marker(package["marker"]).evaluate(markers)


def wheel_tags(package):
    names = (wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", ()))
    return {tag for name in names for tag in parse_wheel_filename(name)[3]}


@pytest.mark.parametrize("source", [["pyproject.toml", "--all-extras"], ["requirements.lock"]], ids=str)
def test_every_system_gets_wheels_and_lacks_only_the_features_that_the_readme_says(source):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--universal", *source]
    command += ["--python-version", "3.11", "--format", "pylock.toml"]
    packages = tomllib.loads(subprocess.check_output(command, cwd=CHECKOUT, text=True))["packages"]
    offered = [(package, wheel_tags(package)) for package in packages]
    for (system, markers, platforms), minor in itertools.product(systems(), PYTHONS):
        if minor == 15 and system.startswith(("macOS 13", "macOS 14")):
            continue
        markers = markers | {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.7"}
        taken = {
            *tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms),
            *tags.compatible_tags((3, minor), f"cp3{minor}", platforms),
        }
        has_wheel = {each["name"]: bool(built & taken) for each, built in offered if applies(each, markers)}
        assert [name for name, found in has_wheel.items() if not found] == [], (system, minor)
        old_mac = system.startswith("macOS") and (system.endswith("x86_64") or system.startswith("macOS 13"))
        assert ("onnxruntime" in has_wheel) == (minor < (14 if old_mac else 15)), (system, minor)
        assert ("ast-grep-py" in has_wheel) == (minor < 15), (system, minor)

"""The platform tag of a wheel, from the libraries in it."""

import re
import sysconfig

from bindgen.build.binaries import read_library
from bindgen.build.job import Natives
from bindgen.model.platforms import PLATFORMS, Platform

# The parts of glibc. A manylinux wheel may rely on a few more libraries, but only in some versions.
_GLIBC = re.compile(r"lib(c\.so\.6|m\.so\.6|dl\.so\.2|rt\.so\.1|pthread\.so\.0|util\.so\.1)|ld-linux-.*")


def platform_tag(platform: Platform, natives: Natives, *, portable: bool) -> str:
    """A wheel that is not meant to be `portable` has this machine's own tag."""
    if not portable or platform not in PLATFORMS:
        return re.sub(r"[-.]", "_", sysconfig.get_platform())
    if platform.system == "windows":
        return "win_amd64" if platform.machine == "x86_64" else "win_arm64"
    libraries = [each for file in natives.files for each in read_library(file) if each.platform == platform]
    versions = [each.least_system for each in libraries if each.least_system]
    if platform.system == "macos":
        major, minor = max([(11, 0), *versions])
        # From macOS 11 on, installers know only whole versions.
        return f"macosx_{major + bool(minor)}_0_{platform.machine.replace('aarch64', 'arm64')}"
    needs = {name for each in libraries for name in each.needs} - {file.name for file in natives.files}
    if not all(map(_GLIBC.fullmatch, needs)):
        return f"linux_{platform.machine}"
    major, minor = max([(2, 17), *versions])
    return f"manylinux_{major}_{minor}_{platform.machine}"

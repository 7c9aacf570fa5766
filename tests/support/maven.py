"""Running Maven as a user would."""

from pathlib import Path

from tests.support.process import run
from tests.support.toolchains import jdk22


def mvn(folder, *arguments, jdk=None, env=None, status=0):
    environment = {"JAVA_HOME": (jdk or jdk22()).home, "MAVEN_OPTS": "-XX:TieredStopAtLevel=1", **(env or {})}
    return run("mvn", "--batch-mode", *arguments, cwd=folder, env=environment, status=status)


def local_repository(folder, without):
    """The option for a local repository that shares the user's downloads, but not the group `without`."""
    folder.mkdir()
    for each in (Path.home() / ".m2/repository").glob("*"):
        if each.name != without:
            (folder / each.name).symlink_to(each)
    return f"-Dmaven.repo.local={folder}"

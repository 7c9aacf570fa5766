"""A jar that an application shades, and moves to another package, still chooses its transport."""

import pytest

from tests.support.hosted import packaged
from tests.support.java import write_files
from tests.support.process import run
from tests.support.toolchains import jdk17, jdk22

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>app</groupId><artifactId>app</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies><dependency>
  <groupId>sqlite</groupId><artifactId>sqlite</artifactId><version>0.1.0</version>
</dependency></dependencies>
<build><plugins>
  <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.0</version></plugin>
  <plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.1</version>
    <executions><execution><phase>package</phase><goals><goal>shade</goal></goals></execution></executions>
    <configuration><relocations><relocation>
      <pattern>sqlite.</pattern><shadedPattern>app.shaded.</shadedPattern>
    </relocation></relocations></configuration>
  </plugin>
</plugins></build></project>
"""
MAIN = """package app;
public class Main {
    public static void main(String[] arguments) {
        try (var database = sqlite.Database.open(":memory:")) {
            var answer = database.prepare("SELECT 6 * 7").orElseThrow();
            answer.step();
            System.out.println(database.getClass().getName() + " " + answer.columnInt(0));
        }
    }
}
"""


@pytest.mark.full
def test_a_shaded_jar_uses_ffm_where_it_can(once, tmp_path):
    write_files(tmp_path, {"pom.xml": POM, "src/main/java/app/Main.java": MAIN})
    run("mvn", "-B", "-q", f"-Dmaven.repo.local={packaged(once) / 'repository'}", "package", cwd=tmp_path)
    for jdk, uses_ffm in ((jdk17(), False), (jdk22(), True)):
        command = (jdk.program("java"), "-verbose:class", "-cp", tmp_path / "target/app-1.jar", "app.Main")
        printed = run(*command).stdout
        assert "app.shaded.Database 42" in printed
        assert ("app.shaded.internal.FfmTransport " in printed) == uses_ffm
        assert ("com.sun.jna.Native " in printed) != uses_ffm

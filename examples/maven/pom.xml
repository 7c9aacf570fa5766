<?xml version="1.0" encoding="UTF-8"?>
<!-- Generates zlib's bindings in the build: see docs/publishing.md. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>checksum</artifactId>
  <version>0.1.0</version>

  <properties>
    <!-- The Python that has bindgen. -->
    <bindgen.python>python3</bindgen.python>
    <bindgen.out>${project.build.directory}/bindings</bindgen.out>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- bindgen leaves a file alone if it would not change, so the compiler then has nothing to do. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <id>bindgen</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${bindgen.python}</executable>
              <arguments>
                <argument>-m</argument>
                <argument>bindgen</argument>
                <argument>generate</argument>
                <argument>bindgen.toml</argument>
                <argument>--out</argument>
                <argument>${bindgen.out}</argument>
              </arguments>
              <sourceRoot>${bindgen.out}/java/src/main/java</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A JDK that can compile the faster FFM transport adds it. The jar still runs on 17. -->
    <profile>
      <id>ffm</id>
      <activation>
        <jdk>[22,)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>ffm</id>
                <goals>
                  <goal>compile</goal>
                </goals>
                <configuration>
                  <release>22</release>
                  <compileSourceRoots>
                    <compileSourceRoot>${bindgen.out}/java/src/main/java22</compileSourceRoot>
                  </compileSourceRoots>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

# Each target installs what it needs first. `make test ARGS="-k cli"` passes arguments to pytest.

export BINDGEN_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/bindgen-tools
export PATH := $(CURDIR)/.venv/bin:$(PATH):$(HOME)/.cargo/bin:$(BINDGEN_TOOLS)/rust/bin

# Expanded as each command runs, so it sees a JDK that the set-up has just installed.
WITH_JDK = $(if $(BINDGEN_JDK22),,jdk="$$BINDGEN_TOOLS/jdk22/lib/jvm"; [ ! -d "$$jdk" ] || export BINDGEN_JDK22="$$jdk";)
BINDGEN = $(WITH_JDK) .venv/bin/python -m bindgen
PYTEST = .venv/bin/python -m pytest -n auto --dist loadfile
DEMO = out/demo
MINUTES = 10
C_FILES = find c_api fuzz/native bindgen/compiler/script -name '*.[ch]' -o -name '*.cpp'

.PHONY: demo test test-full bench soak fuzz lint format setup setup-base setup-lint setup-full setup-bench

test: setup
	$(PYTEST) -m "not full" $(ARGS)

test-full: setup-full
	$(PYTEST) $(ARGS)

bench: setup-bench
	$(WITH_JDK) .venv/bin/python -m benchmarks $(ONLY)

soak: setup
	$(WITH_JDK) .venv/bin/python -m benchmarks.soak $(MINUTES)

fuzz: setup-full
	.venv/bin/python -m fuzz $(ONLY) --minutes $(MINUTES)

# Packages SQLite for Java, asks Maven where the package's one dependency is, and runs a program on both.
demo: setup-base
	$(BINDGEN) package examples/sqlite --lang java --out "$(DEMO)"
	mvn -B -q -f "$(DEMO)/java/pom.xml" org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath \
		-Dmdep.outputFile=target/classpath
	$${JAVA_HOME:+"$$JAVA_HOME"/bin/}java -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 --enable-native-access=ALL-UNNAMED \
		-cp "$(DEMO)/dist/sqlite-0.1.0.jar:$$(cat "$(DEMO)/java/target/classpath")" \
		examples/sqlite/java/Notebook.java "$(DEMO)/notes.db"

lint: setup-lint
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo
	grep -rlE '^#!/.*\b(ba)?sh$$' .ci scripts | xargs shellcheck
	$(C_FILES) | xargs clang-format-14 --dry-run --Werror

format: setup-lint
	.venv/bin/ruff check --fix-only .
	.venv/bin/ruff format .
	$(C_FILES) | xargs clang-format-14 -i

setup:
	@scripts/setup test

setup-base setup-lint setup-full setup-bench:
	@scripts/setup $(@:setup-%=%)

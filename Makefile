# Debian's own Python, which has the packages that debian-packages.txt installs.
PYTHON := /usr/bin/python3
OORT := $(CURDIR)/build/release/bin/oort
LINTERS := build/linters/bin
SOURCES = $(shell find sdk runtime plugins tests -name '*.[ch]' -o -name '*.[ch]pp')
FUZZ_SECONDS ?= 600

# So that a second checkout, or a second build folder, reuses what the first compiled.
export CCACHE_BASEDIR := $(CURDIR)

.PHONY: build demo test sanitize lint format docs bench scale fuzz dependencies clean

build: dependencies
	cmake --preset release
	cmake --build --preset release

demo: build
	cd etc/examples/cold_room && $(OORT) run rules.yaml --afresh --data $(CURDIR)/build/demo

test: build
	build/release/tests/unit_tests --gtest_brief=1
	$(PYTHON) -m pytest -q

sanitize: build
	cmake --preset sanitize
	cmake --build --preset sanitize
	build/sanitize/tests/unit_tests --gtest_brief=1

lint: build $(LINTERS)/ruff
	@clang-format-16 --dry-run --Werror $(SOURCES)
	$(LINTERS)/ruff format --check tests
	$(LINTERS)/ruff check tests
	$(LINTERS)/mypy tests/support tests/bench tests/fuzz
	run-clang-tidy-16 -quiet -p build/release '^$(CURDIR)/(runtime|plugins|tests)/'

format: $(LINTERS)/ruff
	@clang-format-16 -i $(SOURCES)
	$(LINTERS)/ruff format tests

docs: build
	$(OORT) reference functions > docs/functions.md
	$(OORT) reference settings > docs/settings.md

# Peers are programs that are already built: make bench EKUIPER=… FLUENT_BIT=… [WORKLOADS="a b"]
bench: build
	cd tests && $(PYTHON) -m bench $(if $(EKUIPER),--ekuiper $(EKUIPER)) \
	  $(if $(FLUENT_BIT),--fluent-bit $(FLUENT_BIT)) $(WORKLOADS)

scale: build
	cd tests && $(PYTHON) -m bench.scale

fuzz: build
	cmake --preset fuzz
	cmake --build --preset fuzz
	$(PYTHON) tests/fuzz/seed.py build/fuzz/corpus
	cd build/fuzz && for name in sql graph template; do \
	  bin/$${name}_fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=20 corpus/$$name || exit; \
	done

dependencies:
	@packaging/install-dependencies

$(LINTERS)/ruff: packaging/lint-requirements.txt | dependencies
	$(PYTHON) -m venv --system-site-packages build/linters
	$(LINTERS)/pip install --quiet -r $<
	touch $@

clean:
	rm -rf build

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BENCHMARK := PYTHONPATH=tests $(BIN)/python benchmarks
GFXGEN ?= $(BIN)/gfxgen

.PHONY: headers test test-quick verify-all lint examples validate ping-pong bench fuzz mutation \
	 audit-corpus audit-races test-hiprtc docs tools clean

headers: $(filter $(BIN)/%,$(GFXGEN))
	$(GFXGEN) generate

$(BIN)/gfxgen: pyproject.toml
	scripts/make-venv $(PYTHON) $(VENV)
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(BIN)/pytest: $(BIN)/gfxgen
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

tools: $(BIN)/pytest
	scripts/install-compilers $(BIN)/python

# The tests start gfxgen over a thousand times, so it is compiled first, in case Python is told to keep no bytecode.
test: tools
	$(BIN)/python -m compileall -q generator
	$(BIN)/pytest --numprocesses auto --dist worksteal $(PYTEST_FLAGS)

# The tests that need no compiler.
test-quick: $(BIN)/pytest
	QUICK=1 $(BIN)/pytest --numprocesses auto --quiet -rfE $(PYTEST_FLAGS)

# Every compiler that users have, on every target that it knows, or on ARCH. First, every released spec.
verify-all: tools
	scripts/install-compilers $(BIN)/python all
	EVERY_SPEC=1 $(BIN)/pytest --numprocesses auto tests/test_released_files.py
	@status=0; for compiler in hipcc clang-19 clang-22 .tools/clang*/bin/clang-[0-9][0-9] .tools/nvcc*/bin/nvcc \
		.tools/nvidia/nvidia/*/bin/nvcc; do $(GFXGEN) verify --compiler $$compiler $(ARCH:%=--arch %) || status=1; \
	done; exit $$status

lint: $(BIN)/pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Programs that run. BACKEND is cpu, hip or cuda; by default the examples use cpu, and the others this machine's GPU.
FOUND := $(shell if [ -e /dev/kfd ]; then echo hip; elif nvidia-smi -L 2>/dev/null | grep -q GPU; then echo cuda; else echo cpu; fi)
EXAMPLES_ON := $(or $(BACKEND),cpu)
VALIDATE_ON := $(or $(BACKEND),$(FOUND))
FLAGS := -std=c++17 -O2 -Igenerated
COMPILE_cpu = $(CXX) $(FLAGS) -pthread $(CXXFLAGS)
COMPILE_hip = HIP_PLATFORM=amd hipcc $(FLAGS) $(ARCH:%=--offload-arch=%) $(CXXFLAGS)
COMPILE_cuda = nvcc $(FLAGS) -x cu -arch=$(or $(ARCH),native) $(CXXFLAGS)
EXAMPLES := all_reduce flagged_step grid_barrier semaphore batch_norm lines tiles device_query \
	$(if $(filter cpu,$(EXAMPLES_ON)),wave32 wave64,wave_reduction wave_choice)

vpath %.cpp examples examples/validation benchmarks/kernels

# Each depends on the phony target, so that it is never stale after a change of flags.
define programs
build/$(1)/%: %.cpp headers
	@mkdir -p $$(@D)
	$$(COMPILE_$(1)) $$< -o $$@
endef
$(foreach backend,cpu hip cuda,$(eval $(call programs,$(backend))))

build/cpu/wave32 build/cpu/wave64: build/cpu/wave%: wave_reduction.cpp headers
	@mkdir -p $(@D)
	$(COMPILE_cpu) -DGFXGEN_WAVE_SIZE=$* $< -o $@

examples: $(EXAMPLES:%=build/$(EXAMPLES_ON)/%)
	@set -e; for program in $^; do $$program; done

validate: build/$(VALIDATE_ON)/validate
	$< $(ITERATIONS)

ping-pong: build/$(VALIDATE_ON)/ping_pong
	$< $(ROUNDS)

bench: tools
	$(BENCHMARK)/bench.py $(BENCH_FLAGS)

fuzz: tools
	$(BENCHMARK)/fuzz.py $(FUZZ_FLAGS)

mutation: tools
	$(BENCHMARK)/mutation.py

audit-corpus: tools
	$(BENCHMARK)/audit_corpus.py

audit-races: tools
	$(BENCHMARK)/races.py

docs: $(BIN)/gfxgen
	$(BIN)/python scripts/reference_pages.py docs

# Debian has no hipRTC that is recent enough. This one comes from conda-forge, so it needs micromamba.
.tools/hiprtc:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge hip-runtime-amd

test-hiprtc: tools .tools/hiprtc
	$(BIN)/pytest -k hiprtc

clean:
	rm -rf build generated

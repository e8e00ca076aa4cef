# pathshm-bench. Boost Graph's A* is built in where a C++ compiler finds it; BOOST=no leaves it out.

BENCH := $(BUILD)/bin/pathshm-bench
BENCH_FOLDERS := common cliffs baselines paths workers dynamic worlds
BENCH_OBJECTS := $(call objects,$(call sources,bench $(BENCH_FOLDERS:%=bench/%)))

ifndef BOOST
BOOST := $(shell echo '__has_include(<boost/graph/astar_search.hpp>)' | \
	sed 's/.*/\x23if &\nyes\n\x23endif/' | $(CXX) $(CPPFLAGS) -E -P -x c++ - 2>/dev/null)
endif

ifeq ($(strip $(BOOST)),yes)
BENCH_OBJECTS += $(BUILD)/obj/bench/baselines/boost_astar.o
BENCH_LIBS := -lstdc++
endif

# A baseline is always optimised, and never instrumented, so CXX need not match CC.
$(BUILD)/obj/bench/%.o: bench/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O2 -DNDEBUG -fPIE -Wall -Wextra $(if $(WERROR),-Werror) -Ilibpathshm/include \
		$(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BENCH): $(BENCH_OBJECTS) $(CORE_LIBRARY) $(BUILDER_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(BENCH_OBJECTS) $(PROGRAM_LIBS) -lpathshm-build -ljansson $(BENCH_LIBS) -o $@

all test-c: $(BENCH)

# The tests preload this to spoil the library's answers.
$(BUILD)/tests/bench/wrong: | $(BUILD)/tests/bench/liar.so
$(BUILD)/tests/bench/liar.so: tests/bench/liar.c libpathshm/include/pathshm.h
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC $< -ldl -o $@

# A short set on generated maps.
.PHONY: bench
bench: $(BENCH) $(BUILD)/bin/pathshm-strategy
	$(BENCH) scen --full --baselines
	$(BENCH) throughput --seconds 1
	$(BENCH) scale --sizes 10000,100000,400000
	$(BENCH) bstar
	$(BENCH) grounds
	$(BENCH) units --views 64
	$(BENCH) cliffs
	$(BENCH) editors --seconds 1
	$(BUILD)/bin/pathshm-strategy

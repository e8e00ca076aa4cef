# Recast and Detour, for `pathshm-bench mesh` and tests/mesh/detour_test.c. They are used where a C++
# compiler finds them; DETOUR=no leaves them out.

ifndef DETOUR
DETOUR := $(shell printf '\043if __has_include(<recastnavigation/DetourNavMesh.h>)\nyes\n\043endif\n' | \
	$(CXX) $(CPPFLAGS) -E -P -x c++ - 2>/dev/null)
endif
DETOUR_FLAGS ?= -isystem /usr/include/recastnavigation

ifeq ($(strip $(DETOUR)),yes)
DETOUR_OBJECTS := $(BUILD)/obj/bench/mesh/detour.o $(BUILD)/obj/bench/mesh/town.o
DETOUR_LIBS := -lDetour -lRecast -lstdc++
MESH_BENCH_OBJECTS := $(BUILD)/obj/bench/mesh/mesh.o $(BUILD)/obj/bench/mesh/locate.o $(DETOUR_OBJECTS)
$(DETOUR_OBJECTS): override CPPFLAGS += $(DETOUR_FLAGS)
$(BUILD)/obj/tests/mesh/detour_test.o: override CPPFLAGS += -DWITH_DETOUR
$(BUILD)/tests/mesh/detour: $(DETOUR_OBJECTS)
$(BUILD)/tests/mesh/detour: TEST_LIBS += $(DETOUR_LIBS)
else
MESH_BENCH_OBJECTS := $(BUILD)/obj/bench/mesh/absent.o
endif

BENCH_OBJECTS += $(MESH_BENCH_OBJECTS)
BENCH_LIBS += $(DETOUR_LIBS)
$(BENCH): $(MESH_BENCH_OBJECTS)

# The seed of a set of tiles is longer than other inputs may be.
FUZZ_ARGS_mesh := -max_len=16384

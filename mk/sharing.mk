# The tests of sharing: see docs/concurrency.md. `make test` includes the first three.
#
# make test-breaks   breaks the protocol in a scratch copy, in each way that tests/sharing/breaks
#                    lists, and requires the tests to notice; BREAKS='a b' picks some
# make test-tsan     threads on one mapping, under ThreadSanitizer
# make test-soak     a short soak
# make soak          the full soak; SOAK_ARGS='--only large --queries 1000000' changes it

# These programs get a copy of the library that can be stopped before each shared write, and at each
# function call. The kernels and the builder stay as they are.
STEPPED_TESTS := $(addprefix $(BUILD)/tests/sharing/, \
	editor repairer replacer overlap start waking writes versions host private layers reuse)
STEPPED_SOURCES := $(call all_sources,$(addprefix libpathshm/,map segment cache query repair check saved build/publish.c))
STEPPED_OBJECTS := $(patsubst %.c,$(BUILD)/obj/stepped/%.o,$(STEPPED_SOURCES))
STEPPED_FLAGS := -DPATHSHM_CRASH_POINTS -DPATHSHM_ASSERTIONS -finstrument-functions
SHARING_ARCHIVES := $(BUILD)/obj/support.a $(INTERNAL_ARCHIVE)

$(BUILD)/obj/stepped/%.o: LOCAL_FLAGS = -Ilibpathshm -O1 $(STEPPED_FLAGS)
$(BUILD)/obj/stepped/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(STEPPED_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%_test.o $(STEPPED_OBJECTS) $(SHARING_ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $^ $(TEST_LIBS) -o $@

$(BUILD)/tests/sharing/quiet: private LDFLAGS += \
	$(addprefix -Xlinker --wrap=,malloc calloc realloc aligned_alloc)

.PHONY: test-breaks test-tsan test-soak soak
test-breaks: $(STEPPED_TESTS) $(BUILD)/tests/sharing/fork
	@BUILD='$(BUILD)' COMPILE='$(COMPILE) $(STEPPED_FLAGS)' LINK='$(LINK)' \
		OBJECTS='$(STEPPED_OBJECTS)' LIBS='$(SHARING_ARCHIVES) $(TEST_LIBS)' \
		tests/sharing/run-breaks $(BREAKS)

# ThreadSanitizer's older runtimes can't start under a kernel that randomises addresses widely.
test-tsan:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g1' $(BUILD)/tsan/tests/sharing/threads
	@fixed=$$(setarch -R true 2>/dev/null && echo setarch -R); PATHSHM_KERNEL=portable \
		TSAN_OPTIONS=halt_on_error=1 $$fixed tests/run $(BUILD)/tsan/tests/sharing/threads

SOAK := $(BUILD)/bin/pathshm-soak
SOAK_ORACLE := $(addprefix tests/support/,rng.c span.c question.c world.c world_dijkstra.c world_rules.c)
$(BUILD)/obj/bench/soak/%.o: LOCAL_FLAGS = -Itests

$(SOAK): $(call objects,$(call sources,bench/soak) $(SOAK_ORACLE)) $(CORE_LIBRARY) $(BUILDER_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(PROGRAM_LIBS) -lpathshm-build -o $@

test-soak: $(SOAK)
	@nice -n 19 $(SOAK) --queries $(if $(SANITIZE),200000,1500000) --kills 300

soak: $(SOAK)
	nice -n 19 $(SOAK) $(SOAK_ARGS)

# The first two make builds of their own, which another sanitizer would only repeat.
test-more: $(if $(SANITIZE),,test-breaks test-tsan) test-soak

# Each tests/FOLDER/NAME_test.c is one Check program, linked with tests/support and the library's
# internals. Other files in mk/ add their own prerequisites to `test-more`, which runs unless
# TESTS picks some programs.

ALL_TESTS := $(patsubst tests/%_test.c,%,$(sort $(wildcard tests/*/*_test.c)))
TESTS ?= $(ALL_TESTS)
TEST_PROGRAMS = $(TESTS:%=$(BUILD)/tests/%)
TEST_FLAGS := -Ilibpathshm -Itests
TEST_LIBS = $(BUILDER_LIBS) $(shell pkg-config --libs check)
SUPPORT_ARCHIVE := $(BUILD)/obj/support.a

$(BUILD)/obj/tests/%.o: LOCAL_FLAGS = $(TEST_FLAGS)

$(SUPPORT_ARCHIVE): $(call objects,$(call sources,tests/support))
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%_test.o $(SUPPORT_ARCHIVE) $(INTERNAL_ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) $^ $(TEST_LIBS) -o $@

.PHONY: test test-c test-more test-programs
test-programs: $(TEST_PROGRAMS)
test-c: $(TEST_PROGRAMS)
	@PATHSHM_BIN=$(abspath $(BUILD))/bin tests/run $(TEST_PROGRAMS)

test: test-c $(if $(filter file,$(origin TESTS)),test-more)

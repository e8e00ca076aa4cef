# The pathshm tool, the two workers, and the example of a strategy game, which is not installed.
# `make demo` runs the first three for about ten seconds.

ADMIN_LIBS := -lpathshm-build -lpng -ljansson -lutf8proc
PROGRAMS := $(addprefix $(BUILD)/bin/,pathshm pathshm-repair pathshm-worker pathshm-strategy)

$(BUILD)/bin/pathshm: $(call objects,$(call sources,admin)) $(BUILDER_LIBRARY)
$(BUILD)/bin/pathshm: LOCAL_LIBS = $(ADMIN_LIBS)
$(BUILD)/bin/pathshm-repair: $(call objects,workers/repair.c)
$(BUILD)/bin/pathshm-worker: $(call objects,workers/worker.c workers/agents.c workers/touched.c)

$(BUILD)/bin/pathshm-strategy: $(call objects,$(call sources,workers/strategy)) $(BUILDER_LIBRARY)
$(BUILD)/bin/pathshm-strategy: LOCAL_LIBS = -lpathshm-build

$(PROGRAMS): $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(PROGRAM_LIBS) $(LOCAL_LIBS) -o $@

all test-c: $(PROGRAMS)

.PHONY: demo
demo: $(PROGRAMS)
	@PATHSHM_BIN=$(BUILD)/bin workers/demo

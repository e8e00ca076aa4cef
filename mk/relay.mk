# pathshm-relay. `make demo-relay` shows two hosts on one machine, with a server of its own.

RELAY := $(BUILD)/bin/pathshm-relay

$(RELAY): $(call objects,$(call sources,workers/relay)) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(PROGRAM_LIBS) -lhiredis -lssl -lcrypto -lutf8proc -o $@

all test-c: $(RELAY)

.PHONY: demo-relay
demo-relay: $(RELAY) $(PROGRAMS)
	@PATHSHM_BIN=$(BUILD)/bin workers/relay/demo

RELAY_BENCH_OBJECTS := $(call objects,$(call sources,bench/relay))
BENCH_OBJECTS += $(RELAY_BENCH_OBJECTS)
$(BENCH): $(RELAY_BENCH_OBJECTS) | $(RELAY)

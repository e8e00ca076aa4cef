# `make fuzz` runs each tests/fuzz/NAME_fuzz.c under libFuzzer, ASan and UBSan for FUZZ_SECONDS;
# FUZZ_TARGETS='png tiled' picks some. A target starts from tests/fuzz/seeds/NAME, may have a
# dictionary tests/fuzz/NAME.dict, and may set FUZZ_LINK_NAME and FUZZ_ARGS_NAME. Its corpus and any
# input that fails are kept under build/fuzz.

FUZZ_TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(sort $(wildcard tests/fuzz/*_fuzz.c)))
FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz

FUZZ_READERS := $(addprefix $(BUILD)/fuzzers/,text graph png tiled mesh)
FUZZ_OTHERS := $(filter-out $(FUZZ_READERS),$(FUZZ_TARGETS:%=$(BUILD)/fuzzers/%))

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%_fuzz.o
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(FUZZ_WRAP) $(FUZZ_LINK_$*) $(BUILDER_LIBS) -o $@

$(FUZZ_OTHERS): $(INTERNAL_ARCHIVE)

# The readers take the files that a map refers to from the input, and never from the disk.
$(FUZZ_READERS): FUZZ_WRAP := -Wl,--wrap=source_open,--wrap=source_open_beside
$(FUZZ_READERS): $(call objects,tests/fuzz/reader.c) $(INTERNAL_ARCHIVE)

.PHONY: fuzz fuzz-build
fuzz-build:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='-O1 -g' \
		SANITIZE=fuzzer-no-link,address,undefined $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzzers/%)

fuzz: $(FUZZ_TARGETS:%=fuzz/%)

fuzz/%: fuzz-build
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/fuzzers/$* -max_total_time=$(FUZZ_SECONDS) -timeout=25 -max_len=4096 \
		-verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(FUZZ_ARGS_$*) \
		$(FUZZ_BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) 2>$(FUZZ_BUILD)/$*.log || \
		{ cat $(FUZZ_BUILD)/$*.log; exit 1; }
	@sed -n 's/^stat::number_of_executed_units: *\(.*\)/$*: \1 inputs, no finding/p' $(FUZZ_BUILD)/$*.log

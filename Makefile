# make            the libraries in build/lib and the programs in build/bin
# make deps       install the Debian packages that are missing
# make demo       a map, a repairer and several workers, for a few seconds
# make test       every test; TESTS='query/exact cache/batch' picks some
# make lint       formatting and static analysis
# make install    into PREFIX; also uninstall and dist
#
# BUILD=dir builds elsewhere, WERROR=1 makes warnings errors, and SANITIZE=address,undefined or
# SANITIZE=thread instruments everything. Further targets are described in mk/.

BUILD ?= build
CFLAGS ?= -O3 -g
VERSION := $(shell sed -n 's/^\#define PATHSHM_VERSION "\(.*\)"/\1/p' libpathshm/include/pathshm.h)
SOVERSION := 0

# Debian's own come first, since they are the ones that `make deps` equips.
system_tool = $(firstword $(wildcard /usr/bin/$(1)) $(1))
PYTHON ?= $(call system_tool,python3)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	$(if $(WERROR),-Werror)
INSTRUMENT := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DPATHSHM_ASSERTIONS)
LANGUAGE := -std=c11 -D_GNU_SOURCE -Ilibpathshm/include
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(INSTRUMENT) $(CPPFLAGS) $(CFLAGS) $(LOCAL_FLAGS) -MMD -MP
LINK = $(CC) $(INSTRUMENT) $(CFLAGS) $(LDFLAGS) -pthread

sources = $(sort $(wildcard $(addsuffix /*.c,$(1))))
all_sources = $(sort $(shell find $(1) -name "*.c"))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean always

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

ifneq ($(filter deps deps-ci,$(MAKECMDGOALS)),)
include mk/deps.mk
else
include mk/library.mk
include $(filter-out mk/library.mk mk/deps.mk,$(sort $(wildcard mk/*.mk)))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)
endif

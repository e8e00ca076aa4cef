# `make test-arm` compiles the workers' library for 64-bit ARM and runs it under qemu-user, on caches
# that this machine's tool builds and checks. It installs the cross compiler and qemu if need be.

ARM_BUILD := $(BUILD)/arm
ARM_CC ?= aarch64-linux-gnu-gcc
ARM_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

$(BUILD)/arm-player: $(BUILD)/obj/tests/arm/player.o $(CORE_OBJECTS)
	$(LINK) $^ -o $@

.PHONY: test-arm
test-arm: $(BUILD)/arm-player $(BUILD)/bin/pathshm
	@mk/install-packages $(ARM_PACKAGES)
	@$(MAKE) BUILD=$(ARM_BUILD) CC='$(ARM_CC)' CFLAGS=-O2 LDFLAGS=-static SANITIZE= \
		$(ARM_BUILD)/arm-player
	@tests/arm/run $(BUILD)/bin/pathshm $(BUILD)/arm-player $(ARM_BUILD)/arm-player

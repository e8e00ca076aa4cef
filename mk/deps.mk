# `make deps` installs the missing Debian packages for building and testing, and `make deps-ci`
# those for .ci/run as well. Other goals on the same command line run afterwards in a fresh make,
# which then sees what was installed.

BUILD_PACKAGES := gcc libc6-dev binutils libmetis-dev libpng-dev libexpat1-dev libjansson-dev \
	zlib1g-dev libzstd-dev libjemalloc-dev libutf8proc-dev libhiredis-dev libssl-dev
TEST_PACKAGES := pkg-config check python3 python3-dev lua5.4 liblua5.4-dev redis-server openssl
CI_PACKAGES := g++ libboost-graph-dev clang libclang-rt-dev clang-format clang-tidy flake8 mypy \
	lua-check shellcheck groff-base abigail-tools git locales-all librecast-dev

LATER_GOALS := $(filter-out deps deps-ci,$(MAKECMDGOALS))

.PHONY: deps deps-ci debian-packages later-goals $(LATER_GOALS)
debian-packages:
	@mk/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) \
		$(if $(filter deps-ci,$(MAKECMDGOALS)),$(CI_PACKAGES))

later-goals: debian-packages
	$(if $(LATER_GOALS),@+$(MAKE) --no-print-directory $(LATER_GOALS))

$(sort $(MAKECMDGOALS)): later-goals
	@:

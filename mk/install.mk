# `make install`, `make uninstall`, and `make dist` for a source tarball in build/dist.
# `make install-lua` installs the Lua modules, for luarocks.
# `make test-install` installs from that tarball elsewhere, and runs clients against the result.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
UNITDIR ?= $(PREFIX)/lib/systemd/system
LDCONFIG ?= $(if $(DESTDIR),:,[ "$$(id -u)" -ne 0 ] || /sbin/ldconfig)

COMPLETED := pathshm pathshm-repair pathshm-worker
TOOLS := $(COMPLETED) pathshm-relay pathshm-bench
UNITS := $(wildcard workers/*.service workers/*/*.service)
CMAKE_FILES := $(wildcard packaging/cmake/*.in)
LIBRARIES := $(CORE_LIBRARY) $(BUILDER_LIBRARY)
STAGE := $(BUILD)/install

# The tools look in LIBDIR as seen from BINDIR, so an installed tree can be moved, and in ../lib, as
# in the build tree. They are linked again when the former changes.
BIN_TO_LIB := $(shell realpath -ms --relative-to='$(BINDIR)' '$(LIBDIR)')
RUNPATH := $(if $(filter-out ../lib,$(BIN_TO_LIB)),$$ORIGIN/$(BIN_TO_LIB):)$$ORIGIN/../lib

$(TOOLS:%=$(BUILD)/bin/%): $(BUILD)/obj/runpath
$(BUILD)/obj/runpath: always
	@mkdir -p $(@D)
	@echo '$(RUNPATH)' | cmp -s - $@ || echo '$(RUNPATH)' >$@

# Each line is one call of $(1) with a mode, some files, and their folder.
define each_installed
$(call $(1),755,$(TOOLS:%=$(BUILD)/bin/%),$(BINDIR))
$(call $(1),755,$(LIBRARIES:=.$(VERSION)),$(LIBDIR))
$(call $(1),link,$(LIBRARIES) $(LIBRARIES:=.$(SOVERSION)),$(LIBDIR))
$(call $(1),644,$(CORE_STATIC) $(BUILDER_STATIC),$(LIBDIR))
$(call $(1),644,$(wildcard libpathshm/include/*.h),$(INCLUDEDIR))
$(call $(1),644,$(STAGE)/pathshm.pc $(STAGE)/pathshm-build.pc,$(LIBDIR)/pkgconfig)
$(call $(1),644,$(patsubst %.in,$(STAGE)/%,$(notdir $(CMAKE_FILES))),$(LIBDIR)/cmake/pathshm)
$(call $(1),644,$(wildcard docs/man/*.1),$(MANDIR)/man1)
$(call $(1),644,$(wildcard docs/man/*.3),$(MANDIR)/man3)
$(call $(1),644,$(COMPLETED:%=$(STAGE)/%),$(COMPLETIONDIR))
$(call $(1),644,$(addprefix $(STAGE)/,$(notdir $(UNITS))),$(UNITDIR))
endef
put = $(if $(filter link,$(1)),cp -Pf,install -D -m $(1)) -t '$(DESTDIR)$(3)' $(2)
remove = rm -f $(foreach file,$(notdir $(2)),'$(DESTDIR)$(3)/$(file)')

# systemd takes a path with spaces in double quotes.
QUOTE = $(if $(word 2,$(BINDIR)),")
LIB_TO_INCLUDE = $(shell realpath -ms --relative-to='$(LIBDIR)' '$(INCLUDEDIR)')
POINTER_SIZE = $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -)
FILL_IN = sed -e 's|@PREFIX@|$(PREFIX)|;s|@VERSION@|$(VERSION)|;s|@SOVERSION@|$(SOVERSION)|' \
	-e 's|@LIBDIR@|$(LIBDIR)|;s|@INCLUDEDIR@|$(INCLUDEDIR)|;s|=$(PREFIX)/|=$${prefix}/|' \
	-e 's|@LIB_TO_INCLUDE@|$(LIB_TO_INCLUDE)|;s|@POINTER_SIZE@|$(POINTER_SIZE)|' \
	-e 's|@BUILDER_LIBS@|$(BUILDER_LIBS)|'
INSTALLED := $(TOOLS:%=$(BUILD)/bin/%) $(LIBRARIES) $(CORE_STATIC) $(BUILDER_STATIC)

# The stage is removed again, so that `sudo make install` leaves nothing of root's in the tree.
.PHONY: install uninstall install-lua dist test-install
install: $(INSTALLED)
	@mkdir -p $(STAGE)
	@for template in $(wildcard libpathshm/*.pc.in) $(CMAKE_FILES); do \
		$(FILL_IN) $$template >$(STAGE)/$$(basename $$template .in) || exit; done
	@for tool in $(COMPLETED); do cp admin/pathshm.bash $(STAGE)/$$tool || exit; done
	@for unit in $(UNITS); do \
		sed -E 's|^ExecStart=/usr/local/bin(/[^ ]*)|ExecStart=$(QUOTE)$(BINDIR)\1$(QUOTE)|' $$unit \
			>$(STAGE)/$$(basename $$unit) || exit; done
	$(call each_installed,put)
	@rm -r $(STAGE)
	$(LDCONFIG)

uninstall:
	$(call each_installed,remove)
	$(LDCONFIG)

LUA_CDIR ?= $(PREFIX)/lib/lua/5.4
install-lua: lua
	install -D -t '$(DESTDIR)$(LUA_CDIR)' $(LUA_BUILD)/pathshm.so
	install -D -t '$(DESTDIR)$(LUA_CDIR)/pathshm' $(LUA_BUILD)/pathshm/builder.so

# DIST=- writes it to standard output.
DIST := $(BUILD)/dist/pathshm-$(VERSION).tar.gz
LIST_SOURCES = $(if $(wildcard .git),git ls-files -z,find . \( -path ./build -o -path './$(BUILD)' \
	-o -name __pycache__ \) -prune -o ! -type d -printf '%P\0')
SOURCE_DATE_EPOCH ?= $(shell $(if $(wildcard .git),git log -1 --format=%ct,stat -c %Y Makefile))

dist: SHELL := bash -o pipefail
dist:
	@mkdir -p $(dir $(DIST))
	$(LIST_SOURCES) | LC_ALL=C sort -z | tar -czf $(DIST) --transform='s,^,pathshm-$(VERSION)/,S' \
		--owner=0 --group=0 --numeric-owner --mode=go=rX --mtime=@$(SOURCE_DATE_EPOCH) --null -T -

test-install: dist
	@mk/install-packages g++ cmake
	tests/install/run $(DIST)

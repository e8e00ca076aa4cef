# libpathshm (workers; libc only) and libpathshm-build (METIS and the file readers).

CORE_FOLDERS := base map matrix segment cache query repair check saved
CORE_SOURCES := $(call all_sources,$(CORE_FOLDERS:%=libpathshm/%))
BUILDER_SOURCES := $(call all_sources,libpathshm/build libpathshm/formats)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
BUILDER_OBJECTS := $(call objects,$(BUILDER_SOURCES))
BUILDER_LIBS := -lutf8proc -lmetis -lpng -lexpat -ljansson -lz -lzstd -lm -pthread

# Fused multiply-adds would make a repeatable path on a mesh depend on the processor.
LIBRARY_FLAGS := -Ilibpathshm -fPIC -fvisibility=hidden -fno-math-errno -ffp-contract=off \
	-ffunction-sections
$(BUILD)/obj/libpathshm/%.o: LOCAL_FLAGS = $(LIBRARY_FLAGS)

# Every object with its internal names showing, for the tests and for libpathshm-build.
INTERNAL_ARCHIVE := $(BUILD)/obj/internal.a
$(INTERNAL_ARCHIVE): $(CORE_OBJECTS) $(BUILDER_OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^

SHARED = $(LINK) -shared -Wl,--gc-sections -Wl,-soname,$(@F:.$(VERSION)=.$(SOVERSION)) \
	-Wl,--version-script=libpathshm/exports.map $(if $(SANITIZE),,-Wl,-z,defs)

$(BUILD)/lib/libpathshm.so.$(VERSION): $(CORE_OBJECTS) libpathshm/exports.map
	@mkdir -p $(@D)
	$(SHARED) $(CORE_OBJECTS) -o $@

$(BUILD)/lib/libpathshm-build.so.$(VERSION): $(BUILDER_OBJECTS) $(INTERNAL_ARCHIVE)
	@mkdir -p $(@D)
	$(SHARED) $^ -Wl,--exclude-libs,ALL $(BUILDER_LIBS) -o $@

$(BUILD)/lib/%.so: $(BUILD)/lib/%.so.$(VERSION)
	ln -sf $(<F) $@.$(SOVERSION)
	ln -sf $(<F) $@

# A static library is one object in which only its own public names stay global. The internal names
# would otherwise clash with a program's, and with the copies in the other library.
NM ?= nm
OBJCOPY ?= objcopy
$(BUILD)/obj/libpathshm.o: $(CORE_OBJECTS)
$(BUILD)/obj/libpathshm-build.o: $(BUILDER_OBJECTS) $(INTERNAL_ARCHIVE)
$(BUILD)/obj/libpathshm.o $(BUILD)/obj/libpathshm-build.o:
	$(CC) -r -nostdlib $(if $(filter -flto%,$(CFLAGS)),-flinker-output=nolto-rel) $^ -o $@
	$(NM) -gP --defined-only $(filter %.o,$^) | awk '/^pathshm_/ { print $$1 }' >$@.names
	$(OBJCOPY) --keep-global-symbols=$@.names $@

$(BUILD)/lib/%.a: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $<

CORE_LIBRARY := $(BUILD)/lib/libpathshm.so
BUILDER_LIBRARY := $(BUILD)/lib/libpathshm-build.so
CORE_STATIC := $(CORE_LIBRARY:.so=.a)
BUILDER_STATIC := $(BUILDER_LIBRARY:.so=.a)
all: $(CORE_LIBRARY) $(BUILDER_LIBRARY) $(CORE_STATIC) $(BUILDER_STATIC)

# How a program links: it finds the libraries relative to itself (see install.mk), and uses jemalloc
# unless a sanitizer brings its own allocator.
PROGRAM_LIBS = -L$(BUILD)/lib -Wl,-rpath,'$(RUNPATH)' -lpathshm -lm \
	$(if $(SANITIZE),,-Wl,--push-state,--no-as-needed -ljemalloc -Wl,--pop-state)

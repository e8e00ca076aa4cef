# libpathshm (workers; libc only) and libpathshm-build (METIS and the file readers).

CORE_SOURCES := $(call sources,$(addprefix libpathshm/,base graph matrix segment query edit repair))
BUILDER_SOURCES := $(call sources,libpathshm/builder libpathshm/formats)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
BUILDER_OBJECTS := $(call objects,$(BUILDER_SOURCES))
BUILDER_LIBS := -lmetis -lpng -lexpat -ljansson -lz -lzstd -lm -pthread

LIBRARY_FLAGS := -Ilibpathshm -fPIC -fvisibility=hidden -fno-math-errno -ffunction-sections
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

CORE_LIBRARY := $(BUILD)/lib/libpathshm.so
BUILDER_LIBRARY := $(BUILD)/lib/libpathshm-build.so
all: $(CORE_LIBRARY) $(BUILDER_LIBRARY)

# How a program links: it finds the libraries in ../lib, wherever that is, and uses jemalloc unless
# a sanitizer brings its own allocator.
PROGRAM_LIBS = -L$(BUILD)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lpathshm -lm \
	$(if $(SANITIZE),,-Wl,--push-state,--no-as-needed -ljemalloc -Wl,--pop-state)

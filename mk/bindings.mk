# `make python` and `make lua` build those bindings, into folders of their names in build. Each has
# the library linked in, and its builder in a second module. languages.mk has the others.
# pip and luarocks call these targets with only this file, library.mk and libpathshm at hand.

BINDINGS := libpathshm/bindings
MODULE_FLAGS := -fPIC -fvisibility=hidden
RECIPE := $(call objects,$(BINDINGS)/common/recipe.c)

# $(call modules,SOURCES,OBJECTS,CORE,BUILDER): the two modules of one folder of sources.
define modules
$(2)/%.o: $(1)/%.c
	@mkdir -p $$(@D)
	$$(COMPILE) -c $$< -o $$@
$(3): $(patsubst $(1)/%.c,$(2)/%.o,$(filter-out %/builder.c,$(call sources,$(1)))) $(CORE_STATIC)
$(4): $(2)/builder.o $(RECIPE) $(BUILDER_STATIC) $(CORE_STATIC)
$(4): LOCAL_LIBS = $(BUILDER_LIBS)
$(3) $(4):
	@mkdir -p $$(@D)
	$$(LINK) -shared -Wl,--gc-sections,--exclude-libs,ALL $$^ $$(LOCAL_LIBS) -o $$@
endef

PYTHON_INCDIR = $(eval PYTHON_INCDIR := $(shell '$(PYTHON)' -c \
	'import sysconfig; print(sysconfig.get_path("include"))'))$(PYTHON_INCDIR)
# Free-threaded Python has no stable ABI, and needs its own suffix and folder.
PYTHON_SUFFIX ?= .abi3.so
PYTHON_FOLDER ?= python
PYTHON_SOURCE := $(BINDINGS)/python
PYTHON_BUILD := $(BUILD)/$(PYTHON_FOLDER)
PYTHON_MODULES := $(foreach module,_core _builder,$(PYTHON_BUILD)/pathshm/$(module)$(PYTHON_SUFFIX))
PYTHON_FILES := $(patsubst $(PYTHON_SOURCE)/%,$(PYTHON_BUILD)/%, \
	$(wildcard $(addprefix $(PYTHON_SOURCE)/pathshm/,*.py *.pyi py.typed)))

$(BUILD)/obj/$(PYTHON_FOLDER)/%.o: LOCAL_FLAGS = $(MODULE_FLAGS) -isystem '$(PYTHON_INCDIR)'
$(eval $(call modules,$(PYTHON_SOURCE)/native,$(BUILD)/obj/$(PYTHON_FOLDER),$(firstword \
	$(PYTHON_MODULES)),$(lastword $(PYTHON_MODULES))))

$(PYTHON_FILES): $(PYTHON_BUILD)/%: $(PYTHON_SOURCE)/%
	@install -D -m 644 $< $@

# For another Lua: make lua LUA_INCDIR=/usr/include/luajit-2.1 LUA_FOLDER=luajit
LUA ?= $(call system_tool,lua5.4)
LUA_INCDIR ?= /usr/include/lua5.4
LUA_FOLDER ?= lua
LUA_BUILD := $(BUILD)/$(LUA_FOLDER)

$(BUILD)/obj/$(LUA_FOLDER)/%.o: LOCAL_FLAGS = $(MODULE_FLAGS) -isystem '$(LUA_INCDIR)'
$(eval $(call modules,$(BINDINGS)/lua,$(BUILD)/obj/$(LUA_FOLDER),$(LUA_BUILD)/pathshm.so, \
	$(LUA_BUILD)/pathshm/builder.so))

.PHONY: python lua test-python test-lua
python: $(PYTHON_MODULES) $(PYTHON_FILES)
lua: $(LUA_BUILD)/pathshm.so $(LUA_BUILD)/pathshm/builder.so
test-programs: python lua
TIDY_FLAGS += -isystem '$(PYTHON_INCDIR)' -isystem '$(LUA_INCDIR)'

# An interpreter can't load a sanitizer's runtime late, so gcc's is loaded first. Interpreters leak
# by design. Other compilers' runtimes, and TSan's, don't work this way, and their runs are left out.
SANITIZER_RUNTIME = $(if $(findstring address,$(SANITIZE)),$(if $(findstring clang,$(shell \
	$(CC) --version)),,$(shell $(CC) -print-file-name=libasan.so)))
INTERPRET = PATHSHM_BIN=$(abspath $(BUILD))/bin PYTHONPATH=$(abspath $(PYTHON_BUILD)) \
	$(foreach suffix,CPATH CPATH_5_3 CPATH_5_4,LUA_$(suffix)='$(abspath $(LUA_BUILD))/?.so') \
	PYTHONDONTWRITEBYTECODE=1 \
	$(if $(SANITIZE),LD_PRELOAD=$(SANITIZER_RUNTIME) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)

EXAMPLE := tests/bindings/example docs/bindings/example

test-python: python $(BUILD)/bin/pathshm $(BUILD)/bin/pathshm-repair
	@$(INTERPRET) '$(PYTHON)' -m unittest discover -s tests/python -p '*_test.py'
	@$(INTERPRET) '$(PYTHON)' tests/bindings/run Python '$(PYTHON)' ../player.py
	@$(INTERPRET) $(EXAMPLE).py '$(PYTHON)' docs/bindings/example.py

test-lua: lua $(BUILD)/bin/pathshm $(BUILD)/bin/pathshm-repair
	@$(INTERPRET) '$(LUA)' tests/lua/run.lua $(wildcard tests/lua/*_test.lua)
	@$(INTERPRET) '$(PYTHON)' tests/bindings/run $(notdir $(LUA)) '$(LUA)' ../player.lua
	@$(INTERPRET) $(EXAMPLE).lua '$(LUA)' docs/bindings/example.lua

test-more: $(if $(SANITIZE),$(if $(SANITIZER_RUNTIME),test-python test-lua),test-python test-lua)

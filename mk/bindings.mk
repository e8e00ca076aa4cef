# `make python` puts the package in build/python, and `make lua` the module in build/lua. Both have
# the library linked in. pip and luarocks call these targets; `make wheel` makes build/dist/*.whl.

LUA ?= $(call system_tool,lua5.4)
LUA_INCDIR ?= /usr/include/lua5.4
PYTHON_INCDIR = $(eval PYTHON_INCDIR := $(shell '$(PYTHON)' -c \
	'import sysconfig; print(sysconfig.get_path("include"))'))$(PYTHON_INCDIR)

PYTHON_SOURCE := libpathshm/bindings/python
PYTHON_PACKAGE := $(BUILD)/python/pathshm
PYTHON_BUILDER := $(call objects,$(PYTHON_SOURCE)/native/builder.c)
PYTHON_MODULES := $(PYTHON_PACKAGE)/_core.abi3.so $(PYTHON_PACKAGE)/_builder.abi3.so
PYTHON_FILES := $(patsubst $(PYTHON_SOURCE)/%,$(BUILD)/python/%, \
	$(wildcard $(addprefix $(PYTHON_SOURCE)/pathshm/,*.py *.pyi py.typed)))
LUA_MODULE := $(BUILD)/lua/pathshm.so

MODULE_FLAGS := -fPIC -fvisibility=hidden
$(BUILD)/obj/$(PYTHON_SOURCE)/%.o: LOCAL_FLAGS = $(MODULE_FLAGS) -isystem '$(PYTHON_INCDIR)'
$(BUILD)/obj/libpathshm/bindings/lua/%.o: LOCAL_FLAGS = $(MODULE_FLAGS) -isystem '$(LUA_INCDIR)'
TIDY_FLAGS += -isystem '$(PYTHON_INCDIR)' -isystem '$(LUA_INCDIR)'

$(PYTHON_PACKAGE)/_core.abi3.so: \
	$(filter-out $(PYTHON_BUILDER),$(call objects,$(call sources,$(PYTHON_SOURCE)/native))) \
	$(CORE_STATIC)
$(PYTHON_PACKAGE)/_builder.abi3.so: $(PYTHON_BUILDER) $(BUILDER_STATIC)
$(PYTHON_PACKAGE)/_builder.abi3.so: LOCAL_LIBS = $(BUILDER_LIBS)
$(LUA_MODULE): $(call objects,$(call sources,libpathshm/bindings/lua)) $(CORE_STATIC)

$(PYTHON_MODULES) $(LUA_MODULE):
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--gc-sections,--exclude-libs,ALL $^ $(LOCAL_LIBS) -o $@

$(PYTHON_FILES): $(BUILD)/python/%: $(PYTHON_SOURCE)/%
	@install -D -m 644 $< $@

.PHONY: python lua wheel test-python test-lua
python: $(PYTHON_MODULES) $(PYTHON_FILES)
lua: $(LUA_MODULE)
test-programs: python lua

wheel:
	@mkdir -p $(BUILD)/dist
	PYTHONPATH=$(PYTHON_SOURCE)/backend '$(PYTHON)' -B -c \
		'import pathshm_backend; print(pathshm_backend.build_wheel("$(BUILD)/dist"))'

# An interpreter can't load a sanitizer's runtime late, so gcc's is loaded first. Interpreters leak
# by design. Other compilers' runtimes, and TSan's, don't work this way, and their runs are left out.
SANITIZER_RUNTIME = $(if $(findstring address,$(SANITIZE)),$(if $(findstring clang,$(shell \
	$(CC) --version)),,$(shell $(CC) -print-file-name=libasan.so)))
INTERPRET = PATHSHM_BIN=$(abspath $(BUILD))/bin PYTHONPATH=$(abspath $(BUILD))/python \
	LUA_CPATH_5_4='$(abspath $(BUILD))/lua/?.so' PYTHONDONTWRITEBYTECODE=1 \
	$(if $(SANITIZE),LD_PRELOAD=$(SANITIZER_RUNTIME) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)

test-python: python $(BUILD)/bin/pathshm $(BUILD)/bin/pathshm-repair
	@$(INTERPRET) '$(PYTHON)' -m unittest discover -s tests/python -p '*_test.py'

test-lua: lua $(BUILD)/bin/pathshm $(BUILD)/bin/pathshm-repair
	@$(INTERPRET) '$(LUA)' tests/lua/run.lua $(wildcard tests/lua/*_test.lua)

test-more: $(if $(SANITIZE),$(if $(SANITIZER_RUNTIME),test-python test-lua),test-python test-lua)

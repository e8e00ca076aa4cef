# The bindings whose toolchains `make deps` does not install. Each target here installs what it needs,
# from Debian or, through mk/toolchain, into TOOLCHAINS.
#
# make node, dotnet      build those bindings; Go's is built by the program that imports it
# make test-languages    all of test-go, test-dotnet, test-node, test-luas and test-free-threaded
# make lint-languages    their linters and type checkers
# make bench-languages   what a path costs in each, beside C

TOOLCHAINS ?= $(BUILD)/toolchains
OTHER_LUAS := lua5.1 lua5.3 luajit
LUA_PACKAGES := $(OTHER_LUAS) liblua5.1-0-dev liblua5.3-dev libluajit-5.1-dev
TOOLS_OF = $(abspath $(TOOLCHAINS))/$(1)
PLAY = '$(PYTHON)' tests/bindings/run

$(TOOLCHAINS)/%/ready:
	@mk/toolchain $(TOOLCHAINS) $*

.PHONY: node dotnet other-luas test-languages lint-languages bench-languages bench-languages-programs \
	$(foreach verb,test lint,$(verb)-go $(verb)-dotnet $(verb)-node) test-luas test-free-threaded
test-languages: test-go test-dotnet test-node test-luas test-free-threaded
lint-languages: lint-go lint-dotnet lint-node

# Go finds the libraries by pkg-config, here in the build tree.
GO_PKGCONFIG := $(BUILD)/go/pathshm.pc $(BUILD)/go/pathshm-build.pc
GO_NEEDS := $(TOOLCHAINS)/go/ready $(GO_PKGCONFIG) $(CORE_LIBRARY) $(BUILDER_LIBRARY)
WITH_LIBRARIES := LD_LIBRARY_PATH=$(abspath $(BUILD))/lib
GO = CGO_ENABLED=1 CC='$(lastword $(CC))' GOTOOLCHAIN=local GOPROXY=off GOFLAGS=-buildvcs=false \
	CGO_CFLAGS='-O2 -DHEADERS=$(shell cat libpathshm/include/*.h | cksum | tr -d ' ')' \
	PKG_CONFIG_PATH=$(abspath $(BUILD))/go $(WITH_LIBRARIES) $(call TOOLS_OF,go)/bin/go
GO_MODULES := $(BINDINGS)/go tests/bindings/go bench/bindings/go

$(GO_PKGCONFIG): $(BUILD)/go/%: libpathshm/%.in libpathshm/include/pathshm.h
	@mkdir -p $(@D)
	@sed -e 's|@LIBDIR@|$(abspath $(BUILD))/lib|;s|@INCLUDEDIR@|$(CURDIR)/libpathshm/include|' \
		-e 's|@VERSION@|$(VERSION)|' $< >$@

test-go: $(GO_NEEDS)
	@$(GO) -C tests/bindings/go build -o $(abspath $(BUILD))/go/player
	@$(WITH_LIBRARIES) $(PLAY) Go $(abspath $(BUILD))/go/player
	@$(EXAMPLE).go env $(GO) -C tests/bindings/go run $(CURDIR)/docs/bindings/example.go
	@$(GO) -C tests/bindings/go test -count=1

lint-go: $(GO_NEEDS)
	@! $(call TOOLS_OF,go)/bin/gofmt -l $(GO_MODULES) docs/bindings | grep .
	@for module in $(GO_MODULES); do $(GO) -C $$module vet ./... || exit; done

# .NET restores from an empty folder, since nothing is needed, and leaves no server running.
DOTNET = DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
	DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0 \
	$(call TOOLS_OF,dotnet)/bin/dotnet
DOTNET_FLAGS = --disable-build-servers --configuration Release --verbosity quiet \
	--artifacts-path $(abspath $(BUILD))/dotnet --source $(abspath $(BUILD))/dotnet/native \
	-p:NuGetAudit=false -p:UseAppHost=false -p:NativeLibraries=$(abspath $(BUILD))/dotnet/native \
	-consoleLoggerParameters:NoSummary $(if $(WERROR),-warnaserror)
DOTNET_NEEDS := $(TOOLCHAINS)/dotnet/ready \
	$(foreach name,libpathshm libpathshm-build,$(BUILD)/dotnet/native/$(name).so.$(SOVERSION))
DOTNET_PROJECT := $(BINDINGS)/dotnet/PathShm.csproj
dotnet_program = $(DOTNET) $(abspath $(BUILD))/dotnet/bin/$(1)/release/$(1).dll

$(BUILD)/dotnet/native/%.so.$(SOVERSION): $(BUILD)/lib/%.so.$(VERSION)
	@install -D $< $@

dotnet: $(DOTNET_NEEDS)
	@$(DOTNET) build $(DOTNET_PROJECT) $(DOTNET_FLAGS)

test-dotnet: $(DOTNET_NEEDS)
	@$(DOTNET) build tests/bindings/dotnet/Tests.csproj $(DOTNET_FLAGS)
	@$(PLAY) 'C#' env $(call dotnet_program,Tests)
	@$(call dotnet_program,Tests) handles
	@$(call dotnet_program,Tests) layouts >$(BUILD)/dotnet/layouts.c
	@$(CC) $(LANGUAGE) -fsyntax-only $(BUILD)/dotnet/layouts.c
	@tests/bindings/example docs/bindings/Example.cs env $(call dotnet_program,Example)

# The compiler runs the analysers. It shares its folders with the tests, and so comes after them.
lint-dotnet: $(DOTNET_NEEDS) | $(if $(filter test-languages test-dotnet,$(MAKECMDGOALS)),test-dotnet)
	@$(DOTNET) build $(DOTNET_PROJECT) $(DOTNET_FLAGS) -warnaserror --no-incremental
	@$(DOTNET) format whitespace --folder --verify-no-changes --include $(BINDINGS)/dotnet \
		tests/bindings/dotnet bench/bindings/dotnet docs/bindings

NODE ?= node
NODE_INCDIR ?= $(shell '$(NODE)' -p 'path.resolve(process.execPath, "../../include/node")')
NODE_FLAGS = -isystem '$(NODE_INCDIR)'
NODE_SOURCE := $(BINDINGS)/node
NODE_PACKAGE := $(BUILD)/node/node_modules/pathshm
NPM_TOOLS = $(call TOOLS_OF,npm)/node_modules
NODE_SCRIPTS := $(wildcard tests/bindings/node/*.mts bench/bindings/*.mts docs/bindings/*.mts)

$(BUILD)/obj/node/%.o: LOCAL_FLAGS = $(MODULE_FLAGS) $(NODE_FLAGS)
$(eval $(call modules,$(NODE_SOURCE)/native,$(BUILD)/obj/node,$(NODE_PACKAGE)/core.node, \
	$(NODE_PACKAGE)/builder.node))
$(patsubst $(NODE_SOURCE)/native/%.c,$(BUILD)/obj/node/%.o,$(call sources,$(NODE_SOURCE)/native)): \
	| $(TOOLCHAINS)/npm/ready

$(NODE_PACKAGE)/index.js: $(wildcard $(NODE_SOURCE)/*.ts*) $(TOOLCHAINS)/npm/ready
	@$(NPM_TOOLS)/.bin/tsc --project $(NODE_SOURCE) --outDir $(@D)

$(NODE_PACKAGE)/package.json: $(NODE_SOURCE)/package.json.in libpathshm/include/pathshm.h \
	$(TOOLCHAINS)/npm/ready
	@mkdir -p $(@D)
	@sed -e 's/@VERSION@/$(VERSION)/' -e "s/@CPU@/$$('$(NODE)' -p process.arch)/" $< >$@

node: $(addprefix $(NODE_PACKAGE)/,core.node builder.node index.js package.json)

# Tests, benchmark and example are compiled beside the package, against its published types.
$(BUILD)/node/player.mjs: $(NODE_SCRIPTS) $(NODE_PACKAGE)/index.js $(NODE_PACKAGE)/package.json
	@cp $(NODE_SCRIPTS) $(@D)
	@$(NPM_TOOLS)/.bin/tsc --strict --target es2022 --module node16 --types node \
		--typeRoots $(NPM_TOOLS)/@types $(addprefix $(@D)/,$(notdir $(NODE_SCRIPTS)))

test-node: node $(BUILD)/node/player.mjs
	@$(PLAY) Node '$(NODE)' $(abspath $(BUILD))/node/player.mjs
	@'$(NODE)' --test-reporter=dot $(BUILD)/node/handles.test.mjs
	@$(EXAMPLE).mts '$(NODE)' $(BUILD)/node/example.mjs

lint-node: $(BUILD)/node/player.mjs $(addprefix tidy/,$(call sources,$(NODE_SOURCE)/native))
	@NODE_PATH=$(NPM_TOOLS) $(NPM_TOOLS)/.bin/eslint --config $(NODE_SOURCE)/eslint.config.cjs \
		$(NODE_SOURCE)/*.ts $(NODE_SCRIPTS)

tidy/$(NODE_SOURCE)/%: TIDY_FLAGS += $(NODE_FLAGS)
$(addprefix tidy/,$(call sources,$(NODE_SOURCE)/native)): | $(TOOLCHAINS)/npm/ready

# The other interpreters share the library's objects, and get a folder each.
as_lua = LUA=$(1) LUA_FOLDER=$(1) LUA_INCDIR=/usr/include/$(patsubst luajit,luajit-2.1,$(1))
SHARED_BY_MODULES := $(CORE_STATIC) $(BUILDER_STATIC) $(RECIPE) $(BUILD)/bin/pathshm \
	$(BUILD)/bin/pathshm-repair

other-luas: $(SHARED_BY_MODULES)
	@mk/install-packages $(LUA_PACKAGES)
	@+$(foreach lua,$(OTHER_LUAS),$(MAKE) --no-print-directory $(call as_lua,$(lua)) lua &&) :

test-luas: other-luas
	@+$(foreach lua,$(OTHER_LUAS),$(MAKE) --no-print-directory $(call as_lua,$(lua)) test-lua &&) :

# A warning that the GIL was turned on again is an error.
test-free-threaded: $(TOOLCHAINS)/free-threaded/ready $(SHARED_BY_MODULES)
	@+PYTHONWARNINGS=error::RuntimeWarning $(MAKE) --no-print-directory test-python \
		PYTHON=$(call TOOLS_OF,free-threaded)/bin/python3 PYTHON_FOLDER=free-threaded PYTHON_SUFFIX=.so

$(BUILD)/bench/paths: $(call objects,bench/bindings/paths.c) $(CORE_STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@

bench-languages-programs: $(BUILD)/bench/paths $(GO_NEEDS) $(DOTNET_NEEDS) node \
	$(BUILD)/node/player.mjs python lua other-luas
	@$(GO) -C bench/bindings/go build -o $(abspath $(BUILD))/go/paths
	@$(DOTNET) build bench/bindings/dotnet $(DOTNET_FLAGS)

bench-languages: bench-languages-programs
	@$(INTERPRET) $(WITH_LIBRARIES) '$(PYTHON)' bench/bindings/run C=$(BUILD)/bench/paths \
		'C#=env $(call dotnet_program,Bench)' Go=$(BUILD)/go/paths \
		'Node=$(NODE) $(BUILD)/node/paths.mjs' 'Lua 5.4=$(LUA) bench/bindings/paths.lua' \
		'LuaJIT=env LUA_CPATH=$(BUILD)/luajit/?.so luajit bench/bindings/paths.lua' \
		'Python=$(PYTHON) bench/bindings/paths.py'

# `make packages` writes every package to build/packages, and `make test-packages` installs each in a
# temporary folder and uses it. package-KIND and test-package-KIND do so for one kind. Each target
# installs the tools that it needs.

PACKAGES := $(BUILD)/packages
PACKAGING := $(BUILD)/packaging
PACKAGE_KINDS := debian python npm nuget rock
PACKAGE_TESTS := $(addprefix test-package-,$(PACKAGE_KINDS) go)

# Debian requires the field.
MAINTAINER ?= $(or $(DEBFULLNAME),not stated) <$(DEBEMAIL)>

.PHONY: packages test-packages packaging-tools $(PACKAGE_KINDS:%=package-%) $(PACKAGE_TESTS)
packages: $(PACKAGE_KINDS:%=package-%)
test-packages: $(PACKAGE_TESTS)
$(PACKAGE_KINDS:%=package-%): | $(PACKAGES)
$(PACKAGE_KINDS:%=test-package-%): test-%: %

$(PACKAGES):
	@mkdir -p $@

packaging-tools:
	@mk/install-packages debhelper chrpath python3-venv mypy git luarocks $(LUA_PACKAGES)

# RUNPATH is passed on so that the programs need not be linked again.
DEBIAN := $(PACKAGING)/debian/pathshm/debian
package-debian: export PACKAGER = $(MAINTAINER)
package-debian: $(INSTALLED) packaging-tools
	@rm -rf $(PACKAGING)/debian $(PACKAGES)/*.deb && mkdir -p $(DEBIAN)
	@cp -p packaging/debian/* $(DEBIAN)
	@for file in control changelog; do VERSION=$(VERSION) DATE="$$(date -uRd @$(SOURCE_DATE_EPOCH))" \
		MAINTAINER="$$PACKAGER" perl -pe 's/@([A-Z]+)@/$$ENV{$$1}/g' $(DEBIAN)/$$file.in \
		>$(DEBIAN)/$$file || exit; done
	@+$(MAKE) -s --no-print-directory install DESTDIR=$(DEBIAN)/../root PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) UNITDIR=/lib/systemd/system \
		RUNPATH='$(subst $$,$$$$,$(RUNPATH))'
	@cd $(DEBIAN)/.. && MAKEFLAGS= DH_QUIET=1 DEB_RULES_REQUIRES_ROOT=no debian/rules binary >/dev/null
	@mv $(PACKAGING)/debian/*.deb $(PACKAGES)

package-python: python
	@rm -f $(PACKAGES)/*.whl $(PACKAGES)/*.tar.gz
	@PYTHONPATH=$(PYTHON_SOURCE)/backend '$(PYTHON)' -B -c 'import pathshm_backend as backend; \
		backend.build_wheel("$(PACKAGES)", {"build-dir": "$(BUILD)"}); backend.build_sdist("$(PACKAGES)")'

package-npm: node
	@rm -f $(PACKAGES)/*.tgz
	@npm pack --offline --loglevel=warn --pack-destination $(PACKAGES) $(abspath $(NODE_PACKAGE)) \
		>/dev/null

# The other targets that compile the project share its folders, and so come first.
package-nuget: $(DOTNET_NEEDS) | $(filter test-languages lint-languages,$(MAKECMDGOALS))
	@rm -f $(PACKAGES)/*.nupkg
	@$(DOTNET) pack $(DOTNET_PROJECT) $(DOTNET_FLAGS) --output $(PACKAGES)

# A source rock, which serves every Lua, is a zip file of a rockspec and the sources that it names.
ROCK := $(PACKAGING)/pathshm-$(VERSION)-1
package-rock: dist
	@rm -f $(PACKAGES)/*.rock && mkdir -p $(PACKAGING)
	@sed -e '/^--/d;s/^version = .*/version = "$(VERSION)-1"/' \
		-e 's|^source = .*|source = { url = "file://$(notdir $(DIST))" }|' pathshm-dev-1.rockspec \
		>$(ROCK).rockspec
	@'$(PYTHON)' -m zipfile -c $(PACKAGES)/$(notdir $(ROCK)).src.rock $(ROCK).rockspec $(DIST)

test-package-python: $(TOOLCHAINS)/free-threaded/ready
test-package-go: $(TOOLCHAINS)/go/ready package-debian dist
$(PACKAGE_TESTS): test-package-%: packaging-tools
	@PACKAGES=$(abspath $(PACKAGES)) DIST=$(abspath $(DIST)) TOOLCHAINS=$(abspath $(TOOLCHAINS)) \
		PYTHON='$(PYTHON)' VERSION=$(VERSION) tests/packages/$*

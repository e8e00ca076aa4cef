#!/bin/bash
# What the tests of packages share. Each works in a temporary folder, with that as its home, and gets
# PACKAGES, DIST, TOOLCHAINS, PYTHON and VERSION from mk/packages.mk.
set -Eeuo pipefail
unset MAKEFLAGS MFLAGS LD_LIBRARY_PATH PYTHONPATH PKG_CONFIG_PATH "${!LUA_@}" "${!XDG_@}"
tests=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
cache=package-test-$$
export HOME=$work
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'echo "FAIL at line $LINENO of $0" >&2' ERR
cd "$work"

# expect TEXT COMMAND...
expect() {
    local wanted=$1 got
    shift
    got=$("$@")
    [ "$got" = "$wanted" ] && return
    printf 'FAIL %s\n  wanted: %s\n  got: %s\n' "$*" "$wanted" "$got"
    exit 1
}

# Shows what a command prints only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log"; echo "FAIL $*"; exit 1; }
}

# Every example builds a cache, finds a path, shuts a door in a view, and builds across the path.
copy_example() {
    sed "s/yard-[a-z]*/$cache/" "$tests/../docs/bindings/$1" >"$1"
}

expect_example() {
    expect $'ok 6 4\nunreachable\n2' in_lower_case "$@"
}

in_lower_case() {
    "$@" | tr '[:upper:]' '[:lower:]'
}

# Unpacks the Debian packages that are named into root/, and has programs and pkg-config look there.
unpack_debian() {
    local package
    for package; do dpkg-deb --extract "$PACKAGES/${package}_$VERSION"_*.deb root; done
    LD_LIBRARY_PATH=$work/root/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
    export LD_LIBRARY_PATH PKG_CONFIG_PATH=$LD_LIBRARY_PATH/pkgconfig PKG_CONFIG_SYSROOT_DIR=$work/root
}

# check NAME...: runs check_NAME for each.
check() {
    local name
    for name; do
        "check_$name"
        echo "ok   $(basename "$0"): ${name//_/ }"
    done
}

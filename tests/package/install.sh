#!/bin/sh
# usage: install.sh SOURCE PREFIX [MAKE-ARGUMENT...]
#
# Builds an archive or a git URL outside the checkout, with warnings as errors and Debian's
# hardening flags. It installs through DESTDIR, checks that uninstalling leaves nothing, moves the
# install to PREFIX and deletes the sources.
set -eu

source=$1 prefix=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $source in
*.tar.gz) mkdir "$work/src" && tar -xzf "$source" -C "$work/src" --strip-components=1 ;;
*) git clone --quiet "$source" "$work/src" ;;
esac

flags() {
    DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --get "$1"
}

build() {
    env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u SANITIZE make -s -C "$work/src" -j"$(nproc)" PREFIX=/opt/urlast \
        CPPFLAGS="$(flags CPPFLAGS)" CFLAGS="$(flags CFLAGS) -Werror" LDFLAGS="$(flags LDFLAGS)" \
        "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
}

build "$@" DESTDIR="$work/un staged" install
build "$@" DESTDIR="$work/un staged" uninstall
if find "$work/un staged" ! -type d -o -path '*/opt/urlast/*urlast*' | grep .; then
    echo 'make uninstall left these behind' >&2
    exit 1
fi

build "$@" DESTDIR="$work/staged" install
rm -rf "$prefix"
mkdir -p "$(dirname "$prefix")"
mv "$work/staged/opt/urlast" "$prefix"

#!/bin/sh
# usage: unpack.sh FOLDER PACKAGE...
#
# Unpacks Debian's arm64 packages into FOLDER. apt gets lists of its own, so the system does not
# gain an architecture, and no root is needed.
set -eu

root=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"
mkdir -p "$work/lists/partial" "$work/cache"
: >"$work/status"

arm_apt()
{
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work/cache" \
        -o Dir::State::lists="$work/lists" -o Dir::State::status="$work/status" "$@"
}

arm_apt update
(cd "$work" && arm_apt download "$@")
rm -rf "$root"
mkdir -p "$root"
for package in "$work"/*.deb; do
    dpkg-deb -x "$package" "$root"
done
echo "$@" >"$root/packages"

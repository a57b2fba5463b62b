#!/bin/sh
# usage: run.sh FOLDER
#
# Breaks each behaviour in mutants.tsv on purpose, in a copy of the sources in FOLDER, and expects
# a test to fail.
set -eu

work=$1
tab=$(printf '\t')
rm -rf "$work"
mkdir -p "$work"
cp -R Makefile mk include src adapters tests examples man "$work"

tail -n +2 tests/mutants/mutants.tsv | {
    survivors=0
    while IFS=$tab read -r suite file script what; do
        sed "$script" "$file" >"$work/$file"
        if cmp -s "$file" "$work/$file"; then
            verdict='STALE ' # the script no longer matches the source
        elif "${MAKE:-make}" -C "$work" BUILD=build "test-$suite" >"$work/log" 2>&1 </dev/null; then
            verdict='MISSED'
        elif grep -q '^[0-9]* passed, [0-9]* failed, ' "$work/log"; then
            verdict='caught'
        else
            verdict='BROKEN' # it did not build
        fi
        echo "$verdict $what"
        [ "$verdict" = caught ] || survivors=$((survivors + 1))
        cp "$file" "$work/$file"
    done
    [ "$survivors" -eq 0 ]
}

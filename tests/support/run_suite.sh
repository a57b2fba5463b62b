#!/bin/sh
# usage: run_suite.sh FOLDER TITLE COMMAND...
#
# Runs one suite for `make check` and prints its line, followed by its output only if it failed.
# The output and the counts stay in FOLDER, where total.sh adds them up.
set -eu

title=$2
stem=$1/$(printf %s "$title" | tr -cs 'A-Za-z0-9_' - | sed 's/-$//')
shift 2

status=0
"$@" >"$stem.log" 2>&1 </dev/null || status=$?

# A command that prints no counts, such as a fuzzer, is one test. One that fails although all its
# tests passed, as when a sanitizer objects at exit, has one failure.
awk -v status=$status '
    /^[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped$/ { counted = 1; passed = $1; failed = $3; skipped = $5 }
    END {
        if (status != 0 && failed == 0) failed = 1
        if (status == 0 && !counted) passed = 1
        print passed + 0, failed + 0, skipped + 0
    }' "$stem.log" >"$stem.counts"
read -r passed failed skipped <"$stem.counts"

line=$(printf '%-36s %4d passed, %d failed, %d skipped' "$title" "$passed" "$failed" "$skipped")
if [ "$failed" -eq 0 ]; then
    echo "$line"
else
    # One write, so that suites running in parallel do not cut into it.
    printf '%s\n%s\n%s\n' "$line" "$(tail -n 200 "$stem.log" | sed 's/^/    /')" \
        "    all of its output is in $stem.log"
    exit 1
fi

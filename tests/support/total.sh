#!/bin/sh
# usage: total.sh FOLDER SUITES-NOT-RUN MAKE-STATUS
#
# Ends `make check`: gives each reason for a skipped test once, and adds up what run_suite.sh left
# in FOLDER. Fails if a test failed or if make did.
set -eu

find "$1" -name '*.log' -exec grep -ah '^skipped: ' {} + | sort -u
find "$1" -name '*.counts' -exec cat {} + | awk -v absent="$2" -v status="$3" '
    { passed += $1; failed += $2; skipped += $3 }
    END {
        printf "total: %d passed, %d failed, %d skipped, in %d %s", passed, failed, skipped, NR,
            NR == 1 ? "suite" : "suites"
        if (absent > 0) printf "; %d more not run", absent
        if (status != 0 && failed == 0) printf "; FAILED to build or install, see above"
        print ""
        exit status != 0 || failed > 0
    }'

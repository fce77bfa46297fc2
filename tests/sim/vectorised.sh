#!/usr/bin/env bash
# usage: vectorised.sh GCC FLAG...
# Fails unless gcc reports that it vectorised every `omp simd` loop in sim/. A loop falls back
# to scalar code without a word, at a fifth of the speed, and every other test still passes.
set -euo pipefail

# The report names lines of inlined headers, not the loops, so count. These flags leave out what
# would pad the count: loops without the pragma, and the remainders of those with it.
# Without the first, gcc would carry loads from one turn of a loop to the next, hence the second.
only_marked=(-fno-tree-vectorize -fno-tree-pre --param=vect-epilogues-nomask=0)

mapfile -t sources < <(grep --files-with-matches '^#pragma omp simd' sim/flight/cpu/*.c sim/film/flow/*.c sim/air/*.c \
    sim/geometry/map/*.c sim/geometry/motion/*.c)
((${#sources[@]} > 0))
sources+=(sim/film/spans_cpu.c) # whose loops are in headers, by AS_FOR_EACH_LANE
status=0
for source in "${sources[@]}"; do
    marked=$(grep --count '^#pragma omp simd' "$source" || true)
    report=$("$@" "${only_marked[@]}" -I. -fopt-info-vec-optimized-missed=/dev/stdout -S -o /dev/null "$source")
    vectorised=$(grep --count 'loop vectorized' <<<"$report" || true)
    missed=$(grep --count "couldn't vectorize loop" <<<"$report" || true)
    echo "$source: $marked loops, $vectorised copies of them vectorised, $missed not"
    if ((vectorised < marked || vectorised == 0 || missed > 0)); then
        status=1
    fi
done
exit "$status"

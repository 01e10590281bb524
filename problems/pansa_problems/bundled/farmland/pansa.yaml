aliases: ["1184", Farmland, 귀농, Ratar]
comparison: lines
reference: accepted/corner_counts.py
independent: time_limit_exceeded/all_pairs.py
# Measured under PyPy 7.3: accepted programs take up to 5.3 s and 356 MiB, and O(N^6) over 20 s.
limits:
  pypy3: {time_limit: 12, memory: 640}
  # Twice the origin's time, so that a std::map of sums has its margin.
  c: {time_limit: 2, memory: 256}
  cpp: {time_limit: 2, memory: 256}
  # The origin's rule for Java: 2 x its time + 1 s, and 2 x its memory + 16 MiB.
  java: {time_limit: 3, memory: 528}
generator:
  program: generators/generate.py
  size: N
  small_sizes: [1, 2, 3, 4, 5, 6]
  large_sizes: [8, 12, 18, 25, 35, 50]
input:
  - integers: [N]
  - table: {rows: N, columns: N}
tests:
  secret:
    - {name: one-cell, args: [constant, 1, 0], small: true}
    - {name: one-cell, args: [noise, 1, 1, 999], small: true}
    - {name: one-cell, args: [constant, 1, -999], small: true}
    - {name: zeros, args: [constant, 2, 0], small: true}
    - {name: highest, args: [constant, 2, 999], small: true}
    - {name: lowest, args: [constant, 2, -999], small: true}
    - {name: falling-only, args: [lone, 2, falling, whole], small: true}
    - {name: rising-only, args: [lone, 2, rising, whole], small: true}
    - {name: no-pair, args: [none, 2, differ-by-one], small: true}
    - {name: zeros, args: [constant, 3, 0], small: true}
    - {name: ones, args: [constant, 3, 1], small: true}
    - {name: highest, args: [constant, 3, 999], small: true}
    - {name: checkerboard, args: [checkerboard, 3, 999], small: true}
    - {name: opposite-sums, args: [none, 3, opposite], small: true}
    - {name: thin, args: [lone, 3, falling, crossed], small: true}
    - {name: thin, args: [lone, 3, rising, crossed], small: true}
    # One pair in the whole field: a single cell in each of its corners against all that is left.
    - {name: first-cell, args: [lone, 4, falling, cell-above], small: true}
    - {name: first-cell, args: [lone, 4, rising, cell-above], small: true}
    - {name: last-cell, args: [lone, 4, falling, cell-below], small: true}
    - {name: last-cell, args: [lone, 4, rising, cell-below], small: true}
    - {name: checkerboard, args: [checkerboard, 4, 1], small: true}
    - {name: mixed-signs, args: [mixed, 4, 1], small: true}
    - {name: mixed-signs, args: [mixed, 4, 3], small: true}
    - {name: just-past-a-cell, args: [sharing, 4, 1000], small: true}
    - {name: just-past-a-cell, args: [sharing, 4, -1000], small: true}
    - {name: lowest, args: [constant, 5, -999], small: true}
    - {name: zeros-and-ones, args: [noise, 5, 0, 1], small: true}
    - {name: positive, args: [noise, 5, 1, 4], small: true}
    - {name: negative, args: [noise, 5, -4, -1], small: true}
    - {name: mixed-signs, args: [mixed, 5, 2], count: 2, small: true}
    - {name: no-pair, args: [none, 5, differ-by-one], small: true}
    - {name: opposite-sums, args: [none, 5, opposite], small: true}
    - {name: two-extremes, args: [extremes, 5], small: true}
    - {name: equal-rows, args: [rows, 5], small: true}
    - {name: equal-columns, args: [columns, 6], small: true}
    - {name: thin, args: [lone, 6, falling, crossed], small: true}
    - {name: thin, args: [lone, 6, rising, crossed], small: true}
    - {name: quarters, args: [lone, 6, falling, quarters], small: true}
    - {name: quarters, args: [lone, 6, rising, quarters], small: true}
    - {name: mostly-zeros, args: [sparse, 6], small: true}
    - {name: mixed-signs, args: [mixed, 6, 9], small: true}
    - {name: symmetric, args: [symmetric, 6], small: true}
    - {name: cancelling, args: [cancelling, 7], small: true}
    - {name: small-prefixes, args: [small-prefixes, 7], small: true}
    - {name: nearly-constant, args: [dented, 7], small: true}
    - {name: mixed-signs, args: [mixed, 7, 2], small: true}
    - {name: colliding-sums, args: [collisions, 8, -1], small: true}
    # From 8 to 18 trying all pairs goes from quick to hopeless, and from 18 to 50 so does O(N^6):
    # neither is near the limit on any test.
    - {name: zeros, args: [constant, 18, 0]}
    - {name: mixed-signs, args: [mixed, 9, 20]}
    - {name: full-range, args: [noise, 10, -999, 999]}
    - {name: two-extremes, args: [extremes, 11]}
    - {name: lowest-short, args: [sharing, 12, -32768]}
    - {name: past-highest-short, args: [sharing, 12, 32768]}
    - {name: colliding-sums, args: [collisions, 12, 1]}
    - {name: near-lowest, args: [noise, 13, -999, -997]}
    - {name: near-highest, args: [noise, 14, 997, 999]}
    - {name: mostly-zeros, args: [sparse, 15]}
    - {name: full-range, args: [noise, 16, -999, 999]}
    - {name: zeros-and-ones, args: [noise, 17, 0, 1]}
    # The largest and smallest sums that one plot can have, and that two can share.
    - {name: largest-highest, args: [constant, 50, 999], heavy: true}
    - {name: largest-lowest, args: [constant, 50, -999], heavy: true}
    - {name: largest-colliding-sums, args: [collisions, 50, -1], heavy: true}
    # The largest answer, and the largest counts of one sum.
    - {name: largest-zeros, args: [constant, 50, 0], heavy: true}
    # Sums that grow past all that two plots can share, and then come back to match.
    - {name: largest-cancelling, args: [cancelling, 50], heavy: true}
    - {name: largest, args: [worst, 50], heavy: true}

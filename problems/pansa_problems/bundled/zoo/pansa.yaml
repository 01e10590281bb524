aliases: ["1309", Zoo, 동물원]
comparison: lines
reference: accepted/recurrence.py
independent: accepted/row_states.py
# Measured under PyPy 7.3: accepted programs take up to 0.9 s, and deep recursion 149 MiB.
limits:
  pypy3: {time_limit: 8, memory: 384}
  # The origin's limits.
  c: {time_limit: 2, memory: 128}
  cpp: {time_limit: 2, memory: 128}
  # The origin's rule for Java: 2 x its time + 1 s, and 2 x its memory + 16 MiB.
  java: {time_limit: 5, memory: 272}
verdicts:
  run_time_error/all_big_integers.py: MLE
  run_time_error/table_by_lion_count.py: MLE
  run_time_error/TableByLionCount.java: MLE
  run_time_error/table_by_lion_count.cpp: MLE
generator:
  program: generators/generate.py
  size: N
  small_sizes: [1, 2, 4, 8, 12, 16, 100, 300, 500, 1000, 1500, 2000]
  large_sizes: [5000, 10000, 20000, 50000, 100000]
input:
  - integers: [N]
# No two ranges overlap or hold a fixed N, so no two tests are alike under any seed.
tests:
  secret:
    - {name: tiny, args: [exactly, 1], small: true}
    - {name: tiny, args: [exactly, 2], small: true}
    - {name: tiny, args: [exactly, 3], small: true}
    - {name: tiny, args: [exactly, 5], small: true}
    - {name: tiny, args: [exactly, 6], small: true}
    - {name: tiny, args: [exactly, 7], small: true}
    - {name: tiny, args: [exactly, 8], small: true}
    - {name: tiny, args: [exactly, 9], small: true}
    # The count first passes the modulus at N = 11.
    - {name: last-unreduced, args: [exactly, 10], small: true}
    - {name: first-reduced, args: [exactly, 11], small: true}
    - {name: tiny, args: [exactly, 12], small: true}
    - {name: tiny, args: [exactly, 13], small: true}
    # From 13 to 32 an exponential program goes from quick to hopeless: none is near the limit.
    - {name: power-of-two, args: [exactly, 32], small: true}
    - {name: power-of-two, args: [exactly, 16], small: true}
    - {name: small, args: [between, 17, 31], small: true}
    - {name: past-float, args: [between, 42, 49], small: true}
    - {name: round, args: [exactly, 50], small: true}
    - {name: past-64-bits, args: [between, 51, 62], small: true}
    - {name: power-of-two, args: [exactly, 63], small: true}
    - {name: power-of-two, args: [exactly, 64], small: true}
    - {name: power-of-two, args: [exactly, 65], small: true}
    - {name: power-of-ten, args: [exactly, 100], small: true}
    - {name: power-of-two, args: [exactly, 128], small: true}
    - {name: states-below-modulus, args: [between, 129, 170, no-carry], small: true}
    - {name: states-past-modulus, args: [between, 171, 210, one-carry], small: true}
    - {name: states-past-twice, args: [between, 211, 254, two-carries], small: true}
    - {name: power-of-two, args: [exactly, 255], small: true}
    - {name: power-of-two, args: [exactly, 256], small: true}
    - {name: power-of-two, args: [exactly, 257], small: true}
    # These come before the thousands, so that an N × N table runs out of memory, not of time.
    # The answer is 1 at 9900 and 9900 at the next two; the states of a lion are 0 at 9902.
    - {name: modulus, args: [exactly, 9900], small: true}
    - {name: modulus, args: [exactly, 9901], small: true}
    - {name: half-period, args: [exactly, 9902], small: true}
    - {name: half-period, args: [exactly, 9903], small: true}
    - {name: hundreds, args: [between, 258, 499], small: true}
    - {name: round, args: [exactly, 500], small: true}
    - {name: three-digit-answer, args: [between, 501, 998, three-digits], small: true}
    - {name: power-of-ten, args: [exactly, 999], small: true}
    - {name: power-of-ten, args: [exactly, 1000], small: true}
    - {name: power-of-ten, args: [exactly, 1001], small: true}
    - {name: power-of-two, args: [exactly, 1023], small: true}
    - {name: power-of-two, args: [exactly, 1024], small: true}
    - {name: power-of-two, args: [exactly, 1025], small: true}
    - {name: two-digit-answer, args: [between, 1026, 3000, two-digits], small: true}
    - {name: thousands, args: [between, 3001, 4095, no-carry], small: true}
    - {name: power-of-two, args: [exactly, 4096], small: true}
    - {name: thousands, args: [between, 4097, 4949, two-carries], small: true}
    # Two states add up to exactly 9901 at 4950.
    - {name: quarter-period, args: [exactly, 4950], small: true}
    - {name: quarter-period, args: [exactly, 4951], small: true}
    - {name: round, args: [exactly, 5000], small: true}
    - {name: thousands, args: [between, 5001, 7000, one-carry], small: true}
    - {name: answer-near-modulus, args: [between, 7001, 9899, near-modulus], small: true}
    - {name: power-of-ten, args: [exactly, 9999], small: true}
    - {name: power-of-ten, args: [exactly, 10000], small: true}
    - {name: power-of-ten, args: [exactly, 10001], small: true}
    # From N = 11234 the count has more digits than Python will print.
    - {name: past-digit-limit, args: [between, 11300, 16383], small: true}
    - {name: power-of-two, args: [exactly, 16384], small: true}
    # The answers repeat after 19804 rows.
    - {name: twice-modulus, args: [exactly, 19802], small: true}
    - {name: period, args: [exactly, 19803], small: true}
    - {name: period, args: [exactly, 19804], small: true}
    - {name: period, args: [exactly, 19805], small: true}
    - {name: period, args: [exactly, 19806], small: true}
    - {name: round, args: [exactly, 20000], small: true}
    - {name: second-period, args: [between, 20001, 29000], small: true}
    - {name: power-of-two, args: [exactly, 32767], small: true}
    - {name: power-of-two, args: [exactly, 32768], small: true}
    - {name: twice-period, args: [exactly, 39608], small: true}
    - {name: round, args: [exactly, 50000], small: true}
    - {name: power-of-two, args: [exactly, 65536], heavy: true}
    - {name: large, args: [between, 65537, 80000, no-carry], heavy: true}
    - {name: large, args: [between, 80001, 99000, two-carries], heavy: true}
    - {name: large, args: [between, 99030, 99998, one-carry], heavy: true}
    - {name: almost-largest, args: [exactly, 99999], heavy: true}
    - {name: largest, args: [worst, 100000], heavy: true}

aliases: ["17232", Game of Life, 생명 게임]
comparison: lines
reference: accepted/prefix_sums.py
independent: time_limit_exceeded/direct_counting.py
limits:
  # Prefix sums take it under a second; direct counting stays over four times this limit.
  pypy3: {time_limit: 4}
  # The origin's limits.
  c: {time_limit: 2, memory: 512}
  cpp: {time_limit: 2, memory: 512}
  # The origin's rule for Java: 2 x its time + 1 s, and 2 x its memory + 16 MiB.
  java: {time_limit: 5, memory: 1040}
subtasks:
  secret/1-adjacent: {en: "Subtask 1: K = 1", ko: "서브태스크 1: K = 1"}
  secret/2-general: {en: "Subtask 2: no further constraints", ko: "서브태스크 2: 추가 제한 없음"}
generator:
  program: generators/generate.py
  size: max(N, M)
  small_sizes: [1, 2, 3, 4, 5, 6]
  large_sizes: [10, 16, 25, 40, 64, 100]
input:
  - integers: [N, M, T]
  - integers: [K, a, b]
  - table: {rows: N, columns: M, characters: ".*"}

# After the kind come N, M, T, K, a, b, and then what that kind takes: see the generator.
tests:
  secret/1-adjacent:
    - {name: lone-survivor, args: [population, 1, 1, 300, 1, 0, 0, 1], small: true}
    - {name: lone-death, args: [population, 1, 1, 1, 1, 1, 8, 1], small: true}
    - {name: empty-with-a-zero, args: [population, 2, 3, 1, 1, 0, 8, 0], small: true}
    - {name: fills-and-dies, args: [population, 2, 2, 2, 1, 0-1, 2, 2], small: true}
    - {name: tiny, args: [random, 4, 1], small: true}
    - {name: bounds-wide, args: [boundaries, 5, 8, 1, 1, 1-2, 4-5], small: true}
    - {name: bounds-tall, args: [boundaries, 8, 5, 1, 1, 3-4, 5-6], small: true}
    - {name: bounds-widest-apart, args: [boundaries, 12, 12, 1, 1, 0, 8], small: true}
    - {name: bounds-zero, args: [boundaries, 6, 7, 1, 1, 0, 0], small: true}
    - {name: bounds-equal, args: [boundaries, 7, 6, 1, 1, 3, 3], small: true}
    - {name: bounds-reversed, args: [boundaries, 6, 6, 1, 1, 3, 2], small: true}
    - {name: bounds-one-row, args: [boundaries, 1, 100, 1, 1, 1, 1], small: true}
    - {name: bounds-one-column, args: [boundaries, 100, 1, 1, 1, 0, 1], small: true}
    - {name: full-erodes, args: [population, 13, 15, 5, 1, 8, 8, 195], small: true}
    - {name: row-erodes-away, args: [population, 1, 100, 50, 1, 2, 2, 100], small: true}
    - {name: equal-bounds-freeze, args: [settles, 9, 9, 300, 1, 2, 2, 3, 1, 1], small: true}
    - {name: grows-along-a-strip, args: [lively, 2, 100, 90, 1, 0, 8, 1], small: true}
    - {name: grows-slowly, args: [lively, 12, 12, 20, 1, 2-3, 8], small: true}
    - {name: changes-in-a-column, args: [lively, 100, 1, 45, 1, 0, 1, 1], small: true}
    - {name: lookalikes, args: [lookalikes, 5, 5, 12, 1, 1, 2], small: true}
    - {name: glider, args: [glider, 30, 30, 101, 1, 2, 3], small: true}
    - {name: cycle-from-the-start, args: [settles, 5, 5, 299, 1, 0-2, 2-4, 0, 2, 2], small: true}
    - {name: period-2, args: [settles, 7, 8, 300, 1, 0, 2, 151, 2, 2], small: true}
    - {name: period-3, args: [settles, 6, 7, 300, 1, 1, 2, 101, 3, 3], small: true}
    - {name: period-4-ends-at-t, args: [settles, 8, 7, 298, 1, 0, 3, 50, 4, 4], small: true}
    - {name: period-5-to-12, args: [settles, 7, 6, 300, 1, 0, 2, 127, 5, 12], small: true}
    - {name: period-long, args: [settles, 5, 12, 300, 1, 2, 4, 17, 21, 140], small: true}
    - {name: dies-late, args: [settles, 5, 12, 300, 1, 1, 2, 270, 0, 0], small: true}
    - {name: dies-at-t, args: [settles, 2, 30, 300, 1, 0-1, 2, 300, 0, 0], small: true}
    - {name: dies-after-t, args: [settles, 30, 2, 300, 1, 0-1, 2, 301, 0, 0], small: true}
    - {name: freezes-at-t, args: [settles, 6, 7, 300, 1, 1, 2, 300, 1, 1], small: true}
    - {name: lively-square, args: [lively, 14, 14, 300, 1, 2, 4-5], small: true}
    - {name: lively-wide, args: [lively, 2, 100, 300, 1, 0-1, 2], small: true}
    - {name: lively-tall, args: [lively, 100, 3, 300, 1, 2, 4], small: true}
    - {name: largest, args: [lively, 100, 100, 100, 1, 1-2, 4], heavy: true}
  secret/2-general:
    - {name: tiny, args: [random, 5], small: true}
    - {name: whole-board-reversed, args: [population, 3, 3, 1, 3, 6-9, 0-2, 5], small: true}
    - {name: whole-board-fills-and-dies, args: [population, 100, 2, 2, 100, 0-49, 50-198, 50], small: true}
    - {name: bounds-tall, args: [boundaries, 14, 9, 1, 3, 9-13, 18-24], small: true}
    - {name: bounds-wide, args: [boundaries, 7, 11, 1, 2, 4-7, 10-13], small: true}
    - {name: bounds-equal, args: [boundaries, 10, 10, 1, 2, 9, 9], small: true}
    - {name: bounds-reversed, args: [boundaries, 10, 10, 1, 2, 12, 8], small: true}
    - {name: bounds-a-zero, args: [boundaries, 20, 20, 1, 2, 0, 3-6], small: true}
    - {name: bounds-b-largest, args: [boundaries, 12, 12, 1, 2, 22-23, 24, 140], small: true}
    - {name: bounds-one-row, args: [boundaries, 1, 100, 1, 32, 15-20, 25-30], small: true}
    - {name: bounds-one-column, args: [boundaries, 100, 1, 1, 40, 20-25, 28-33], small: true}
    - {name: k-beyond-the-height, args: [boundaries, 4, 30, 1, 9, 20-25, 30-40], small: true}
    - {name: k-beyond-the-width, args: [boundaries, 30, 4, 1, 9, 20-25, 30-40], small: true}
    - {name: least-k-past-255, args: [population, 20, 20, 1, 8, 256, 288, 400], small: true}
    - {name: grows-from-one-cell, args: [lively, 30, 40, 4, 5, 0, 120, 1], small: true}
    - {name: column-erodes, args: [population, 100, 1, 24, 2, 4, 4, 100], small: true}
    - {name: row-stays, args: [population, 1, 100, 300, 100, 0-59, 59, 60], small: true}
    - {name: dies-late, args: [settles, 11, 11, 300, 2, 4-5, 10, 260, 0, 0], small: true}
    - {name: freezes-late, args: [settles, 11, 11, 300, 2, 6, 13, 290, 1, 1], small: true}
    - {name: period-4-to-12, args: [settles, 11, 11, 300, 2, 4-5, 10, 101, 4, 12], small: true}
    - {name: period-long, args: [settles, 11, 11, 300, 2, 2-3, 7, 43, 13, 120], small: true}
    - {name: row-cycles-with-large-k, args: [settles, 1, 100, 300, 70, 45-49, 92-98, 1, 3, 6]}
    - {name: lively-row, args: [lively, 1, 100, 300, 8, 4-5, 10-11], small: true}
    - {name: lively-column, args: [lively, 100, 1, 300, 3, 1, 3-4], small: true}
    # Cheap with prefix sums but far out of direct counting's reach, which thus stops here and
    # never meets the tests below, some of which would take it about as long as the limit.
    - {name: wide-neighbourhoods, args: [lively, 100, 100, 40, 51, 1800-1900, 2900-3300]}
    - {name: bounds-past-2047, args: [boundaries, 100, 100, 1, 45, 2050-2300, 2600-3000]}
    - {name: only-full-squares-survive, args: [population, 100, 100, 1, 49, 9800, 9800, 10000]}
    - {name: few-steps-with-large-k, args: [lively, 100, 3, 3, 80, 65-85, 245-265]}
    - {name: only-the-rim-lives, args: [population, 100, 100, 1, 98, 0-4000, 4998, 5000]}
    - {name: corner-sees-corner, args: [population, 100, 100, 2, 99, 9999, 9999, 10000]}
    # Where all cells see the whole board, its population P decides: a, a + 1 = b, b + 1, b + 2.
    - {name: whole-board-starves, args: [population, 100, 100, 1, 100, 5000, 5001-9999, 5000]}
    - {name: whole-board-fills, args: [population, 100, 100, 1, 100, 6999, 7000, 7000]}
    - {name: whole-board-stays, args: [population, 100, 100, 3, 100, 8999, 8999, 9000]}
    - {name: whole-board-overcrowds, args: [population, 100, 100, 1, 100, 0-2998, 2998, 3000]}
    - {name: largest-b, args: [population, 100, 100, 2, 100, 8999, 40400, 9000]}
    - {name: largest-a, args: [population, 100, 100, 1, 100, 40400, 40400, 10000]}
    - {name: lively-square, args: [lively, 30, 30, 300, 5, 10-20, 40-50]}
    - {name: lively-wide, args: [lively, 3, 100, 300, 6, 13, 26-27]}
    - {name: lively-tall, args: [lively, 100, 3, 300, 6, 7, 20-21]}
    - {name: lively-wide-large-k, args: [lively, 30, 70, 300, 16, 210-225, 430-490]}
    - {name: lively-tall-large-k, args: [lively, 70, 30, 300, 16, 280-290, 490-510]}
    - {name: largest, args: [lively, 100, 100, 300, 51, 1800-1900, 2900-3300], heavy: true}
    - {name: largest-small-k, args: [lively, 100, 100, 300, 2, 4-6, 10-12], heavy: true}

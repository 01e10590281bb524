accepted/*:
  score: 140
accepted/prefix_sums.py:
  model_solution: true

time_limit_exceeded/*:
  score: 100
  sample:
    permitted: [AC]
  secret/1-adjacent:
    permitted: [AC]

# Wrong only where K > 1.
wrong_answer/{bounds_in_16_bits,caps_count_at_255,count_wraps_at_2048,skips_empty_rows}.py:
  score: 100
wrong_answer/{caps_k_*,ignores_k,whole_board_too_soon}.py:
  score: 100
run_time_error/{padding_too_small,rule_table_too_short}.py:
  score: 100
wrong_answer/count_in_a_byte.cpp:
  score: 100

"""Recording a Python program's run, step by step.

The text of `values.py` and `tracer.py` is sent to a box with the program. `recording.py` runs that
box, and `report.py` reads what comes back.
"""

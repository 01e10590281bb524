"""The editor's drafts. A problem has one, which all who manage the problem share.

A draft holds only the fields that were changed, each with the text that it was changed from. All
else is read from the problem as it is now, so a draft that has lain for weeks undoes nothing.

`state.py` opens a draft and writes it back; begin there. A *field* is one text of the problem, as
`pansa_problems.drafting.fields` lists them. `entries.py` maps them to the form's controls.
"""

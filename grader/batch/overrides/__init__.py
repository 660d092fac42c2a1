"""The decisions of the instructor and the assistants, from overrides.csv and overrides/*.csv.

`reader.py` turns every file, typed or exported by review.html, into entries: one for each learner
and column. `merging.py` combines one learner's entries into the Override that their record applies.
"""

"""Resolved references, kept from one request to the next. `keeping` is the way in.

1. `resolving` resolves all the names of one file, and puts the uses that mean the same into one class.
2. `matching` finds, for one name, the other definitions that each class may mean: overrides, and guesses.
3. Both run on a `recording` project, which notes what they read of other files, failed look-ups too.
4. A `table` holds the results for one view. For the next view, `outlines` tell which parts have changed, and
   only the results that read one of those are dropped.
"""

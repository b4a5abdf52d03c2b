"""The types that `protocol.methods` names, by area: requests as frozen dataclasses, answers as TypedDicts.

These modules hold declarations only. Commands read them without `typing` and `dataclasses`: see
`cli.declarations`.
"""

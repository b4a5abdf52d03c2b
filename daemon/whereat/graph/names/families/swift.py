"""Swift: labels are part of a function's name, and closures number their parameters."""

from whereat.graph.names.families.rules import Rules


class FamilyRules(Rules):
    has_implicit_members = True
    requires_labels = True
    conforms_elsewhere = True
    has_transparent_optionals = True
    iterators = ("makeIterator", "next")
    call_operators = ("callAsFunction",)
    initializers = ("init",)
    implicit_parameters = ("$0", "$1", "$2")

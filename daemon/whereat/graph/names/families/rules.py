"""The rules for names that most languages share."""

from collections.abc import Iterator

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph.names.model import External, Parts, Values, union
from whereat.graph.names.scopes import Binding, Scope, Scopes


class Rules:
    # Whether a name can come from another file with no import, and a type have members written elsewhere.
    is_open_world = True
    # Whether an import that leads to no file may still mean a module of the repository.
    imports_can_mislead = True
    # It cannot below one of these files, which says all that imports need.
    manifests: tuple[str, ...] = ()
    # Whether an external generic type can have the members of what it holds, as a smart pointer has.
    has_proxies = True
    # Whether a value can become one of an unrelated type when it is passed.
    converts_implicitly = True
    # Whether a method is an overload of those with its name in the supertypes, or hides them all.
    inherits_overloads = True
    # Whether a method overrides the one with its name in a supertype.
    has_overriding = True
    # Whether `x[T]` can be an item as well as a generic type.
    subscripts_are_generics = False
    # Whether an array is declared with the type of its items.
    arrays_are_declarators = False
    # Whether a class can become an unrelated one when it is passed, by a constructor.
    constructs_implicitly = False
    # Whether a module's path can be used with no import.
    has_absolute_paths = False
    # Whether an import can hold for all the files of a project.
    has_global_imports = False
    # Whether a key can be any expression, as that of a map or the label of a `case` is.
    keys_can_be_values = False
    # Whether the labels of a call name the fields of its first parameter, as the attributes of JSX do.
    labels_are_fields = False
    # Whether an object is written as its members, which the expected type declares and a pattern takes out.
    has_object_literals = False
    # Whether `.name` is a member of the type that is expected where it stands.
    has_implicit_members = False
    # Whether a function named with a capital makes objects, whose members are its own.
    functions_construct = False
    # Whether a module is mixed into types, and so has a `self`.
    modules_are_types = False
    # Whether the bare name of a method calls it.
    names_are_calls = False
    # Whether a block in any file can give a type one more supertype.
    conforms_elsewhere = False
    # Whether a supertype is also a field with that type's name.
    embeds_bases = False
    # Whether the label of an argument must be the parameter's, and is missing only if that has none.
    requires_labels = False
    # Whether a function that follows a call's brackets is one of its arguments.
    passes_trailing_function = True
    # Whether an optional is written as what it holds, so that `map` on it passes the value itself.
    has_transparent_optionals = False

    # The members that the syntax calls without naming them.
    iterators: tuple[str, ...] = ()
    indexers: tuple[str, ...] = ()
    enterers: tuple[str, ...] = ()
    dereferencers: tuple[str, ...] = ()
    call_operators: tuple[str, ...] = ()
    initializers: tuple[str, ...] = ()
    # The names that the parameters of a function have if it declares none.
    implicit_parameters: tuple[str, ...] = ()

    # Scopes.

    def sees_scope(self, scope: Scope, use: int) -> bool:
        """Whether a use inside a scope's range sees what the scope binds."""
        return True

    def visible_in_type(self, code: Scopes, bindings: list[Binding], direct: bool) -> list[Binding]:
        """Which bindings of a type a bare name sees. It is `direct` if no function lies between."""
        # Members are found through the type, so that leaves its type parameters.
        type_parameters = (each for each in bindings if each.link in (Link.LOCAL, Link.MODULE))
        return [each for each in type_parameters if Link.KEY not in code.links_of(each.start)]

    def fitting(self, code: Scopes, scope: Scope, bindings: list[Binding], use: int) -> list[Binding]:
        """Leaves out variables where the use can only be of a function or a type."""
        others = [each for each in bindings if not each.is_variable]
        if code.language.calls_skip_variables and code.is_called(use, code.name(use)):
            return others if others or scope.kind != ScopeKind.FILE else bindings
        hides_type = not others and code.is_named_as_its_type(bindings[0].start) and code.is_in_type(use)
        # `T extends Comparable<T>` is a type itself.
        return [] if hides_type and Link.TYPE_PARAMETER not in code.links_of(bindings[0].start) else bindings

    def in_force(self, code: Scopes, scope: Scope, binding: Binding, use: int) -> bool:
        """Whether a binding already hides those further out, at a use in its own scope."""
        if binding.link == Link.VARIABLE:
            return code.language.function_locals or code.end_of(binding) <= use
        return binding.link != Link.LOCAL or not any(a <= use < b for a, b in code.sources(binding.start))

    def unscoped_binding(self, code: Scopes, use: int, name: str) -> int | None:
        """A name that is bound for a use by something that is no scope."""
        return None

    def is_global(self, code: Scopes, start: int) -> bool:
        """Whether a top-level definition might be used with no import that can be seen."""
        return True

    # Members.

    def separates_members(self, code: Scopes) -> bool:
        """Whether a type can have two members of one name that `sort_of` tells apart."""
        return code.language.calls_skip_variables

    def sort_of(self, code: Scopes, definition: int) -> str:
        return "field" if code.defines_variable(definition) else "method"

    def has_sort(self, code: Scopes, definition: int, sort: str) -> bool:
        """Whether a use of one of the `sorts_used` can mean a definition."""
        return self.sort_of(code, definition) == sort

    def sorts_used(self, code: Scopes, use: int, on_type: bool) -> tuple[str, ...]:
        """The sorts that a use can mean, in the order of preference. `on_type`: the receiver names a type."""
        return ("method",) if code.is_called(use, code.name(use)) else ("field", "method")

    def takes_receiver(self, code: Scopes, function: Scope) -> bool:
        """Whether a function's first parameter is its receiver, though nothing marks it so."""
        return False

    def spellings(self, code: Scopes, use: int, name: str) -> tuple[str, ...]:
        """The other names that a definition can have which a use means."""
        return ()

    def other_names(self, code: Scopes) -> Iterator[tuple[int, str]]:
        """The reverse of `spellings`: definitions, and the names under which they are used too."""
        return iter(())

    # Types.

    def is_structural(self, kind: str, external_bases: list[str]) -> bool:
        """Whether all types that have a type's methods are its subtypes."""
        return False

    def wrapped(self, wrapper: str, arguments: tuple[Values, ...]) -> Values:
        """What one of the row's `wrapper_types` stands for."""
        return union(arguments[:1])

    def item(self, collection: External) -> Values:
        """What a loop over a collection gives that is no map."""
        # A generator's further arguments are what it is sent and what it returns.
        return collection.arguments[0]

    def spread(self, collections: Values, items: Values, count: int) -> tuple[Values, ...]:
        """What a callback with `count` parameters gets of a collection's items."""
        return items[0].parts if count > 1 and len(items) == 1 and isinstance(items[0], Parts) else (items,)

    def entry(self, keys: Values, values: Values) -> Values:
        """What a loop over a map gives."""
        return (Parts((keys, values)),)

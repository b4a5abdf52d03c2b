; TSX has no `<T>value`.
(type_assertion (type_arguments (_) @inner)) @same

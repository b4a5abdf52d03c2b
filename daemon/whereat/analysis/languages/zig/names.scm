(identifier) @name
(builtin_function (builtin_identifier) @name @inner (#eq? @name "@This")) @same
(field_expression object: (_)? @receiver member: (_) @member)
(struct_initializer
  . (_) @receiver (initializer_list (assignment_expression left: (field_expression !object member: (_) @member))))

[
  (block) (for_statement) (for_expression) (if_statement) (if_expression) (while_statement) (switch_case)
  (catch_expression)
] @scope
(test_declaration) @scope.function
(field_expression object: (struct_declaration) @scope.type)
(return_expression [(struct_declaration) (union_declaration) (enum_declaration)] @scope.type @return)

(parameter name: (_) @local @parameter type: (_) @type)
(parameters . (parameter name: (_) @parameter.receiver) (#eq? @parameter.receiver "self"))
(variable_declaration . (identifier) @name type: (_) @type)
(payload (identifier) @local)
(for_statement . (_) @items (payload . (identifier) @local))
(if_statement condition: (_) @value (payload . (identifier) @local))
(while_statement condition: (_) @value (payload . (identifier) @local))

(call_expression function: (_) @callee) @call
(call_expression function: (_) (expression) @passed) @call
(call_expression "(" @arguments . ")") @call
(struct_initializer . (_) @inner) @same
(pointer_type (_) @inner .) @same
(nullable_type (_) @inner) @same
(error_union_type ok: (_) @inner) @same
(try_expression (_) @inner) @same
(null_coercion_expression (_) @inner) @same
(dereference_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(unary_expression operator: "&" argument: (_) @inner) @same
(binary_expression left: (_) @inner operator: "orelse") @same
(slice_type (_) @argument .) @generic
(array_type (_) @argument .) @generic
(index_expression object: (_) @inner) @element

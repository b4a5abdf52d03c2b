[(identifier) (type_identifier) (self) (crate) (super)] @name
(field_expression value: (_) @receiver field: (field_identifier) @member)
(scoped_identifier path: (_) @receiver name: (_) @member)
(scoped_type_identifier path: (_) @receiver name: (_) @member)
(struct_expression name: (_) @receiver body: (field_initializer_list (field_initializer field: (field_identifier) @key)))
(struct_pattern type: (_) @receiver (field_pattern name: (field_identifier) @key))

; A macro's arguments are only tokens.
(token_tree [(identifier) (self)] @receiver . ["." "::"] . (identifier) @member)
(token_tree (token_tree) . "." . (identifier) @member)
(token_tree (identifier) @callee . (token_tree . "(") @call)

[(block) (match_arm) (for_expression) (if_expression) (while_expression)] @scope
(closure_expression) @scope.function

(parameter pattern: (identifier) @local type: (_) @type)
(closure_parameters (identifier) @local)
(type_parameter name: (_) @local bounds: (trait_bounds (_) @type)?)
(const_parameter name: (_) @local)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(for_expression pattern: (identifier) @local value: (_) @items)
(let_condition pattern: (tuple_struct_pattern type: (_) . (identifier) @local .) value: (_) @value)
(let_declaration pattern: (tuple_struct_pattern type: (_) . (identifier) @local .) value: (_) @value)
(field_pattern name: (shorthand_field_identifier) @local)
; In a pattern, a name in capitals is a constant or a variant.
([
  (tuple_pattern (identifier) @local)
  (tuple_struct_pattern "(" (identifier) @local)
  (slice_pattern (identifier) @local)
  (ref_pattern (identifier) @local)
  (mut_pattern (identifier) @local)
  (reference_pattern (identifier) @local)
  (captured_pattern . (identifier) @local)
  (match_pattern . (identifier) @local)
  (field_pattern pattern: (identifier) @local)
] (#match? @local "^[a-z_]"))

(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))

(call_expression function: (_) @callee) @call
(macro_invocation macro: (_) @callee) @call
(struct_expression name: (_) @inner) @same
(generic_function function: (_) @inner) @same
(reference_type type: (_) @inner) @same
(pointer_type type: (_) @inner) @same
(dynamic_type trait: (_) @inner) @same
(abstract_type trait: (_) @inner) @same
(bounded_type (_) @inner) @same
(reference_expression value: (_) @inner) @same
(try_expression (_) @inner) @same
(await_expression (_) @inner) @same
(unary_expression "*" (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(type_cast_expression type: (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments (_) @argument)) @generic
(array_type element: (_) @argument) @generic
(index_expression . (_) @inner) @element
(field_expression value: [(string_literal) (array_expression)] @literal)
(parameter type: [(primitive_type) @literal (reference_type type: (primitive_type) @literal)])

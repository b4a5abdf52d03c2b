[(identifier) (type_identifier)] @name
(selector_expression operand: (_) @receiver field: (_) @member)
(qualified_type package: (_) @name @receiver name: (_) @member)
(composite_literal type: (_) @receiver body: (literal_value (keyed_element key: (literal_element (identifier) @key))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @key))))

[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (communication_case) (default_case)
] @scope
[(func_literal) (function_type)] @scope.function
(composite_literal type: [(struct_type) @scope.type (slice_type element: (struct_type) @scope.type)])
(var_spec type: [(struct_type) @scope.type (slice_type element: (struct_type) @scope.type)])
(field_declaration type: (struct_type) @scope.type)

(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local)
(type_parameter_declaration name: (_) @local type: (type_constraint (_) @type))
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(var_spec . name: (_) @name value: (expression_list . (_) @value))
(range_clause left: (expression_list (identifier) @local) ":=")
(range_clause left: (expression_list . (_) . (identifier) @local) ":=" right: (_) @items)
(receive_statement left: (expression_list (identifier) @local) ":=")
(type_switch_statement alias: (expression_list (identifier) @local))

; Of several results the first is the value, and the others are mostly errors.
(function_declaration name: (_) @name result: (_) @type)
(method_declaration name: (_) @name result: (_) @type)
(method_elem name: (_) @name result: (_) @type)
(parameter_list . (parameter_declaration type: (_) @inner)) @same

(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))

(call_expression function: (_) @callee) @call
(composite_literal type: (_) @inner) @same
(pointer_type (_) @inner) @same
(unary_expression operator: ["&" "*"] operand: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(type_assertion_expression type: (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments (type_elem (_) @argument))) @generic
(slice_type element: (_) @argument) @generic
(array_type element: (_) @argument) @generic
(map_type value: (_) @argument) @generic
(index_expression operand: (_) @inner) @element

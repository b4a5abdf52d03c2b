[(identifier) (type_identifier)] @name
(selector_expression operand: (_) @receiver field: (_) @member)
(qualified_type package: (_) @name @receiver name: (_) @member)
(composite_literal type: (_) @receiver body: (literal_value (keyed_element key: (literal_element (identifier) @key))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @key))) @receiver)
(literal_element (literal_value) @contextual)
(composite_literal type: (_) @assigned body: (literal_value [(literal_element (literal_value)) (keyed_element (literal_element (literal_value)))]) @value)
(literal_value [(literal_element (literal_value) @item) (keyed_element value: (literal_element (literal_value) @item))]) @list

[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (communication_case) (default_case)
] @scope
[(func_literal) (function_type)] @scope.function
(composite_literal type: (struct_type) @scope.type)
(var_spec type: [(struct_type) (interface_type)] @scope.type)
(field_declaration type: [(struct_type) (interface_type)] @scope.type)
(slice_type element: (struct_type) @scope.type)
(map_type value: (struct_type) @scope.type)
(type_assertion_expression type: (interface_type) @scope.type)
(type_case type: (interface_type) @scope.type)
(parameter_declaration type: (interface_type (method_elem)) @scope.type)

(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local @parameter.rest type: (_) @type)
(variadic_parameter_declaration !name type: (_) @parameter.rest)
(function_declaration parameters: (_ [(parameter_declaration name: (_) @parameter) (parameter_declaration !name type: (_) @parameter)]))
(method_declaration parameters: (_ [(parameter_declaration name: (_) @parameter) (parameter_declaration !name type: (_) @parameter)]))
(method_elem parameters: (_ [(parameter_declaration name: (_) @parameter) (parameter_declaration !name type: (_) @parameter)]))
(method_declaration
  receiver: (_ (_ type: [
    (generic_type type_arguments: (_ (type_elem (type_identifier) @local @parameter.type)))
    (pointer_type (generic_type type_arguments: (_ (type_elem (type_identifier) @local @parameter.type))))
  ])))
(type_parameter_declaration name: (_) @local @parameter.type type: (type_constraint (_) @type))
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
(short_var_declaration left: (expression_list . (_) . (_)) @pattern @tuple.all right: (_) @value)
(short_var_declaration right: (expression_list . (_) . (_)) @tuple.all)
(var_spec . name: (_) @name value: (expression_list . (_) @value))
(var_spec (identifier) @item value: (_) @value) @tuple @pattern
(range_clause left: (expression_list (identifier) @local) ":=")
(range_clause left: (expression_list) @pattern @tuple.all ":=" right: (_) @items)
(receive_statement left: (expression_list (identifier) @local) ":=")
(receive_statement left: (expression_list . (identifier) @local) ":=" right: (_) @value)
(type_switch_statement alias: (expression_list (identifier) @local) value: (_) @value)
(type_switch_statement alias: (expression_list (identifier) @narrowed) (type_case . type: (_) @tested . ":") @region)

(function_declaration name: (_) @name result: (_) @type)
(method_declaration name: (_) @name result: (_) @type)
(method_elem name: (_) @name result: (_) @type)
(func_literal result: (_) @type) @scope.function
(function_type result: (_) @type) @scope.function
(parameter_list [(parameter_declaration name: (_) @item) (parameter_declaration !name type: (_) @item)]) @tuple
(type_spec name: (_) @name type: [(slice_type) (map_type) (array_type) (channel_type) (function_type)] @items)

(field_declaration !name type: (_) @base)
(interface_type (type_elem . (_) @base .))

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(variadic_argument) @spread
(type_conversion_expression type: (_) @inner) @same
(parenthesized_type (_) @inner) @same
(slice_expression operand: (_) @inner) @same
(unary_expression operator: "<-" operand: (_) @inner) @element
(channel_type "chan" @name @inner value: (_) @argument) @generic
(implicit_length_array_type element: (_) @argument) @generic
(composite_literal type: (_) @inner) @same
(pointer_type (_) @inner) @same
(unary_expression operator: ["&" "*"] operand: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(type_assertion_expression type: (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments (type_elem (_) @argument))) @generic
(slice_type element: (_) @argument) @generic
(array_type element: (_) @argument) @generic
(map_type key: (_) @argument value: (_) @argument) @generic
(call_expression function: (index_expression index: (_) @argument)) @generic.call
(index_expression operand: (_) @inner) @element

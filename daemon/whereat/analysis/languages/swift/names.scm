[(simple_identifier) (type_identifier) (self_expression) (super_expression)] @name
(navigation_expression target: (_) @receiver suffix: (navigation_suffix [(simple_identifier) (integer_literal)] @member))
(user_type (type_identifier) @receiver . (type_identifier) @member)
(prefix_expression operation: "." @receiver @placeholder target: (simple_identifier) @member)
(pattern "." . (simple_identifier) @member)
(value_argument name: (value_argument_label (simple_identifier) @key) value: (_)? @argument)
(parameter external_name: (_) @key)

[(if_statement) (for_statement) (while_statement) (switch_entry) (catch_block) (do_statement)] @scope
(lambda_literal) @scope.function
(function_type "->" . (_) @type) @scope.function

(parameter (simple_identifier) @local @parameter . ":" (_) @type .)
(parameter . (simple_identifier) @label (simple_identifier) @parameter . ":")
(parameter . (simple_identifier) @label @parameter . ":")
(parameter (simple_identifier) @parameter.rest . ":" "...")
((parameter (simple_identifier) @parameter.optional . ":") . "=")
(function_type params: (tuple_type (tuple_type_item (_) @parameter .)))
(lambda_parameter . (simple_identifier) @local @parameter)
(lambda_parameter . (simple_identifier) @name ":" (_) @type .)
(lambda_literal (statements . [(call_expression) (navigation_expression) (simple_identifier)] @return .))
(tuple_type (tuple_type_item (_) @item .)) @tuple
(tuple_type (tuple_type_item . (simple_identifier) @local ":" (_) @type .))
(function_declaration "->" . (tuple_type . (tuple_type_item . (simple_identifier) ":")) @scope.type)
(for_statement item: (pattern . "(") @pattern collection: (_) @items)
(tuple_expression value: (_) @item) @tuple
(pattern (pattern) @item) @tuple
(pattern . (value_binding_pattern) . bound_identifier: (_) @inner .) @same
(property_declaration name: (pattern . "(") @pattern value: (_) @value)
(switch_statement expr: (_) @value (switch_entry (switch_pattern (pattern) @pattern)))
(switch_statement expr: (_) @receiver (switch_entry (switch_pattern (pattern "." . (simple_identifier) @member))))
(pattern "." . (simple_identifier) @variant . "(") @pattern
(enum_entry name: (simple_identifier) @name . data_contents: (_) @fields)
(enum_type_parameters [(user_type) (optional_type) (array_type)] @item) @tuple
(type_parameter (type_identifier) @local @parameter.type (user_type)? @type)
(_ (pattern bound_identifier: (_) @name) . (type_annotation ":" . (_) @type))
(property_declaration (pattern bound_identifier: (_) @name) . "=" . (_) @value)
(property_declaration (pattern bound_identifier: (_) @name) . (type_annotation) . "=" . (_) @value)
(equality_expression lhs: (_) @assigned rhs: (prefix_expression) @value)
(assignment target: (_ (_) @assigned) result: (prefix_expression) @value)
(control_transfer_statement result: (prefix_expression) @return)
(for_statement item: (pattern bound_identifier: (_) @local) collection: (_) @items)
(if_statement bound_identifier: (_) @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . "=" . (_) @value)
(while_statement bound_identifier: (_) @local . "=" . (_) @value)
(pattern (pattern [bound_identifier: (_) @local (_ . (simple_identifier) @local .)]))
(pattern (pattern . (simple_identifier) @local .))
(function_declaration "func" . (simple_identifier) @name "->" . (_) @type)
(protocol_function_declaration "func" . (simple_identifier) @name "->" . (_) @type)

(inheritance_specifier inherits_from: (_) @base)

(call_expression . (_) @callee (call_suffix . (value_arguments . "(") @arguments)) @call
(call_expression . (_) @callee (call_suffix (lambda_literal) @trailing)) @call
(call_expression . (_) @inner (call_suffix . (value_arguments . "["))) @element
(constructor_expression constructed_type: (_) @callee (constructor_suffix (value_arguments)? @arguments)) @call
(array_literal . (_) @item) @list
[(line_string_literal) (multi_line_string_literal)] @literal.string
(integer_literal) @literal.integer
(real_literal) @literal.float
(boolean_literal) @literal.boolean
(user_type (type_identifier) @inner .) @same
(user_type (type_identifier) @inner . (type_arguments (_) @argument)) @generic
(optional_type wrapped: (_) @inner) @same
(opaque_type (_) @inner) @same
(existential_type (_) @inner) @same
(postfix_expression target: (_) @inner) @same
(try_expression expr: (_) @inner) @same
(await_expression expr: (_) @inner) @same
(as_expression (as_operator) . (_) @inner) @same
(array_type (_) @argument) @generic
(dictionary_type (_) @argument) @generic
(nil_coalescing_expression value: (_) @inner) @same

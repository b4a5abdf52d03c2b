[(simple_identifier) (type_identifier) (self_expression) (super_expression)] @name
(navigation_expression target: (_) @receiver suffix: (navigation_suffix (simple_identifier) @member))
(user_type (type_identifier) @receiver . (type_identifier) @member)
(prefix_expression operation: "." target: (simple_identifier) @member)
(pattern "." . (simple_identifier) @member)
(value_argument_label (simple_identifier) @key)
(parameter external_name: (_) @key)

[(if_statement) (for_statement) (while_statement) (switch_entry) (catch_block) (do_statement)] @scope
(lambda_literal) @scope.function

(parameter (simple_identifier) @local . ":" (_) @type .)
(lambda_parameter (simple_identifier) @local)
(type_parameter (type_identifier) @local (user_type)? @type)
(_ (pattern bound_identifier: (_) @name) . (type_annotation ":" . (_) @type))
(property_declaration (pattern bound_identifier: (_) @name) . "=" . (_) @value)
(for_statement item: (pattern bound_identifier: (_) @local) collection: (_) @items)
(if_statement bound_identifier: (_) @local . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . "=" . (_) @value)
(while_statement bound_identifier: (_) @local . "=" . (_) @value)
(pattern (pattern [bound_identifier: (_) @local (_ . (simple_identifier) @local .)]))
(pattern (pattern . (simple_identifier) @local .))
(function_declaration "func" . (simple_identifier) @name "->" . (_) @type)
(protocol_function_declaration "func" . (simple_identifier) @name "->" . (_) @type)

(inheritance_specifier inherits_from: (_) @base)

(call_expression . (_) @callee) @call
(constructor_expression constructed_type: (_) @callee) @call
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
(dictionary_type (_) @argument .) @generic

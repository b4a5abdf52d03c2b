[(identifier) (this_expression) (super_expression)] @name
(navigation_expression . (_) @receiver (identifier) @member .)
(user_type (identifier) @receiver . (identifier) @member)
(value_argument (identifier) @key . "=" (_) @argument)
(callable_reference . (user_type) @receiver (identifier) @member .)
(callable_reference (identifier) @callee .) @call
(navigation_expression "::" (identifier) @callee .) @call
([(string_literal) (multiline_string_literal)] @words (#set! find "\\\\.|\\$(?P<name>[A-Za-z_]\\w*)"))
(infix_expression . (_) @receiver . (identifier) @member @callee . (_) @passed .) @call

[(block) (for_statement) (catch_block) (when_expression)] @scope
[(lambda_literal) (anonymous_function) (secondary_constructor) (getter) (setter)] @scope.function
(object_literal) @scope.type
(function_type (function_type_parameters) (_) @type .) @scope.function
(function_type . (user_type) @owner) @scope.function

(parameter . (identifier) @local @parameter (_) @type)
(function_value_parameters (parameter . (identifier) @parameter.optional) . "=")
(function_value_parameters
  (parameter_modifiers (parameter_modifier "vararg")) . (parameter . (identifier) @parameter.rest))
(function_type_parameters [(user_type) (nullable_type)] @parameter)
(class_parameter (identifier) @parameter . ":")
(class_parameter (identifier) @parameter.optional . ":" "=")
(class_parameter (modifiers (parameter_modifier "vararg")) (identifier) @parameter.rest . ":")
(class_parameter (identifier) @name . ":" . (_) @type)
(class_parameter . (identifier) @local)
(variable_declaration (identifier) @name (_) @type)
(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @value)
(property_declaration (variable_declaration . (identifier) @name) (property_delegate (_) @value))
(property_declaration (multi_variable_declaration) @pattern "=" . (_) @value)
(for_statement (multi_variable_declaration) @pattern "in" . (_) @items)
(multi_variable_declaration (variable_declaration . (identifier) @item)) @tuple
(lambda_parameters (multi_variable_declaration) @parameter)
(for_statement (variable_declaration . (identifier) @local) "in" . (_) @items)
(lambda_parameters (variable_declaration . (identifier) @local @parameter))
(multi_variable_declaration (variable_declaration . (identifier) @local))
(when_subject (variable_declaration . (identifier) @local) (_) @value)
(catch_block (identifier) @local (user_type) @type)
(setter (identifier) @local)
(type_parameter (identifier) @local @parameter.type (user_type)? @type)

(delegation_specifier [(user_type) @base (_ . (user_type) @base)])
(function_body "=" . [(call_expression) (identifier) (navigation_expression)] @return)

(lambda_literal [(call_expression) (identifier) (navigation_expression)] @return .)
(assignment left: (navigation_expression) @assigned right: (_) @value)
(is_expression left: (_) @narrowed "is" right: (_) @tested) @test
(is_expression left: (_) @narrowed "!is" right: (_) @tested) @test.not
(when_expression
  (when_subject [(identifier) @narrowed (navigation_expression) @narrowed (variable_declaration . (identifier) @narrowed)])
  (when_entry . condition: (type_test "is" (_) @tested) . "->") @region)

(call_expression . (_) @callee (value_arguments) @arguments) @call
(call_expression
  . [(identifier) @callee (navigation_expression) @callee (call_expression . (_) @callee (value_arguments) @arguments)]
  (annotated_lambda (lambda_literal) @trailing)) @call
(constructor_invocation (user_type) @callee (value_arguments) @arguments) @call
(call_expression (type_arguments (type_projection (_) @argument .))) @generic.call
(value_argument (spread_expression)) @spread
(user_type (identifier) @inner .) @same
(user_type (identifier) @inner . (type_arguments (type_projection (_)? @argument .))) @generic
(nullable_type (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(unary_expression argument: (_) @inner operator: "!!") @same
(binary_expression left: (_) @inner operator: "?:") @same
(as_expression right: (_) @inner) @same
(index_expression . (_) @inner) @element
[(string_literal) (multiline_string_literal)] @literal.string
(number_literal) @literal.integer
(float_literal) @literal.float
(character_literal) @literal.character
(value_argument (identifier) @literal.boolean . (#any-of? @literal.boolean "true" "false"))
((number_literal) @literal.long (#match? @literal.long "[lL]$"))
((float_literal) @literal.single (#match? @literal.single "[fF]$"))
(if_expression condition: (_) [(call_expression) (identifier) (navigation_expression)] @inner) @same
(when_expression (when_entry "->" . [(call_expression) (identifier) (navigation_expression)] @inner)) @same
(property_declaration (variable_declaration . (identifier) @name .) (getter (function_body "=" . (_) @value)))

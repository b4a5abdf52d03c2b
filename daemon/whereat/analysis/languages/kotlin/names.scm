[(identifier) (this_expression) (super_expression)] @name
(navigation_expression . (_) @receiver (identifier) @member .)
(user_type (identifier) @receiver . (identifier) @member)
(value_argument (identifier) @key . "=")
(infix_expression . (_) @receiver . (identifier) @member @callee . (_) .) @call

[(block) (for_statement) (catch_block) (when_expression)] @scope
[(lambda_literal) (anonymous_function) (secondary_constructor) (getter) (setter)] @scope.function
(object_literal) @scope.type

(parameter . (identifier) @local (_) @type)
(class_parameter (identifier) @name . ":" . (_) @type)
(class_parameter . (identifier) @local)
(variable_declaration (identifier) @name (_) @type)
(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @value)
(for_statement (variable_declaration . (identifier) @local) "in" . (_) @items)
(lambda_parameters (variable_declaration . (identifier) @local))
(multi_variable_declaration (variable_declaration . (identifier) @local))
(when_subject (variable_declaration . (identifier) @local) (_) @value)
(catch_block (identifier) @local (user_type) @type)
(setter (identifier) @local)
(type_parameter (identifier) @local (user_type)? @type)

(delegation_specifier [(user_type) @base (_ . (user_type) @base)])
(function_body "=" . [(call_expression) (identifier) (navigation_expression)] @return)

(call_expression . (_) @callee) @call
(user_type (identifier) @inner .) @same
(user_type (identifier) @inner . (type_arguments (type_projection (_)? @argument .))) @generic
(nullable_type (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(unary_expression argument: (_) @inner operator: "!!") @same
(binary_expression left: (_) @inner operator: "?:") @same
(as_expression right: (_) @inner) @same
(index_expression . (_) @inner) @element
(navigation_expression . (string_literal) @literal)

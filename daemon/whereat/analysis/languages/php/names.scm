[(name) (relative_scope)] @name
(member_access_expression object: (_) @receiver name: (name) @member)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @member)
(member_call_expression object: (_) @receiver name: (name) @member @callee arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @member @callee arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @receiver name: (name) @member @callee arguments: (_) @arguments) @call
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @member))
(class_constant_access_expression . (_) @receiver (name) @member .)
(qualified_name (namespace_name) @receiver (name) @member)
(qualified_name (name) @inner) @same
(argument name: (_) @key (_) @argument .)
(argument (variadic_unpacking)) @spread
(variadic_placeholder) @spread

[(anonymous_function) (arrow_function)] @scope.function
(anonymous_class) @scope.type

(simple_parameter type: (_)? @type name: (variable_name (name) @local @parameter))
(simple_parameter name: (variable_name (name) @parameter.optional) default_value: (_))
(property_promotion_parameter name: (variable_name (name) @local @parameter))
(property_promotion_parameter name: (variable_name (name) @parameter.optional) default_value: (_))
(variadic_parameter type: (_)? @type name: (variable_name (name) @local @parameter.rest))
(assignment_expression left: (member_access_expression) @assigned right: (_) @value)
(binary_expression left: (_) @narrowed operator: "instanceof" right: (_) @tested) @test
(return_statement (_) @return)
(foreach_statement . (_) @items "as" . [(variable_name (name) @pattern) (pair (variable_name (name) @pattern) .)])
(subscript_expression . (_) @inner) @element
(assignment_expression left: (variable_name (name) @local) right: (_) @value)
(list_literal (variable_name (name) @local @item)) @tuple
(assignment_expression left: (list_literal) @pattern right: (_) @value)
(foreach_statement "as" . [(variable_name (name) @local) (_ (variable_name (name) @local))])
(catch_clause type: (type_list (_) @type) name: (variable_name (name) @local))
(static_variable_declaration name: (variable_name (name) @local))

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression . (_) @callee (arguments)? @arguments) @call
(class_constant_access_expression . (_) @inner (name) @_class . (#eq? @_class "class")) @same
(variable_name (name) @inner) @same
(named_type (_) @inner) @same
(optional_type (_) @inner) @same
(union_type (_) @inner) @same
(parenthesized_expression (_) @inner) @same

[(name) (relative_scope)] @name
(member_access_expression object: (_) @receiver name: (name) @member)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @member)
(member_call_expression object: (_) @receiver name: (name) @member @callee) @call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @member @callee) @call
(scoped_call_expression scope: (_) @receiver name: (name) @member @callee) @call
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @member))
(class_constant_access_expression . (_) @receiver (name) @member .)
(qualified_name (namespace_name) (name) @member)
(qualified_name (name) @inner) @same
(argument name: (_) @key)

[(anonymous_function) (arrow_function)] @scope.function
(anonymous_class) @scope.type

(simple_parameter type: (_)? @type name: (variable_name (name) @local))
(variadic_parameter name: (variable_name (name) @local))
(assignment_expression left: (variable_name (name) @local) right: (_) @value)
(list_literal (variable_name (name) @local))
(foreach_statement "as" . [(variable_name (name) @local) (_ (variable_name (name) @local))])
(catch_clause type: (type_list (_) @type) name: (variable_name (name) @local))
(static_variable_declaration name: (variable_name (name) @local))

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

(function_call_expression function: (_) @callee) @call
(object_creation_expression . (_) @callee) @call
(variable_name (name) @inner) @same
(named_type (_) @inner) @same
(optional_type (_) @inner) @same
(union_type (_) @inner) @same
(parenthesized_expression (_) @inner) @same

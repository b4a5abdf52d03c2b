[(identifier) (type_identifier) (this) (super)] @name
(field_access object: (_) @receiver field: (identifier) @member)
(method_invocation object: (_) @receiver name: (_) @member)
(method_reference . (_) @receiver (identifier) @member)
(scoped_type_identifier . (_) @receiver (type_identifier) @member .)
(element_value_pair key: (_) @key)

[
  (block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)
] @scope
(lambda_expression) @scope.function
(object_creation_expression type: (_) @base (class_body)) @scope.type
(enum_constant body: (_) @scope.type)

(formal_parameter type: (_) @type name: (_) @local)
(spread_parameter (variable_declarator name: (_) @local))
(catch_formal_parameter (catch_type (_) @type) name: (_) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
(resource type: (_) @type name: (_) @local value: (_) @value)
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @items)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern . (_) @type (identifier) @local)
(record_pattern_component . (_) @type (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
(type_parameter (type_identifier) @local (type_bound (_) @type)?)

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(method_invocation name: (_) @callee) @call
(object_creation_expression type: (_) @callee) @call
(parenthesized_expression (_) @inner) @same
(cast_expression type: (_) @inner) @same
(wildcard (type_identifier) @inner) @same
(generic_type . (_) @inner (type_arguments (_)? @argument)) @generic
(array_type element: (_) @argument) @generic
(array_access array: (_) @inner) @element
(method_invocation object: [(string_literal) (class_literal)] @literal)

[(identifier) (type_identifier)] @name
(field_expression value: (_) @receiver field: (_) @member)
(stable_type_identifier . (_) @receiver (type_identifier) @member)
(stable_identifier . (_) @receiver (identifier) @member .)
(infix_expression left: (_) @receiver operator: (identifier) @member @callee) @call
(arguments (assignment_expression left: (identifier) @key))

[(block) (indented_block) (case_clause) (for_expression)] @scope
(lambda_expression) @scope.function
(instance_expression . (_) @base (template_body)) @scope.type
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @scope.type

(parameter name: (_) @local type: (_) @type)
(binding name: (_) @local type: (_)? @type)
(lambda_expression parameters: (identifier) @local)
(type_parameters name: (_) @local)
(covariant_type_parameter name: (_) @local)
(contravariant_type_parameter name: (_) @local)
(enumerator . (identifier) @local (_) @items)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(capture_pattern name: (_) @local)
; In a pattern, a name that starts with a capital is a constant.
([
  (case_clause pattern: (identifier) @local)
  (case_class_pattern pattern: (identifier) @local)
  (tuple_pattern (identifier) @local)
  (infix_pattern (identifier) @local)
] (#match? @local "^[a-z_]"))

(extends_clause type: (_) @base)
(function_definition !return_type body: [(instance_expression) (call_expression) (identifier)] @return)

(call_expression function: (_) @callee) @call
(instance_expression . (_) @callee) @call
(generic_function function: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments (_) @argument)) @generic
(field_expression value: (string) @literal)

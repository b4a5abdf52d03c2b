[(identifier) (type_identifier)] @name
(field_expression value: (_) @receiver field: (_) @member)
(stable_type_identifier . (_) @receiver (type_identifier) @member)
(stable_identifier . (_) @receiver (identifier) @member .)
(infix_expression left: (_) @receiver operator: (identifier) @member @callee right: (_) @passed) @call
(arguments (assignment_expression left: (identifier) @key right: (_) @argument))

; `{ case (k, v) => … }` is a lambda.
(call_expression arguments: (case_block . (case_clause pattern: (tuple_pattern) @parameter) @scope.function @inner .) @same)
[(block) (indented_block) (case_clause) (for_expression)] @scope
(lambda_expression) @scope.function
(function_type return_type: (_) @type) @scope.function
(instance_expression . (_) @base (template_body)) @scope.type
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @scope.type

(parameter name: (_) @local type: (_) @type)
; Only the first list of parameters tells overloads apart.
(_ name: (_) . (type_parameters)? . [(parameters (parameter name: (_) @parameter)) (class_parameters (class_parameter name: (_) @parameter))])
(_ name: (_) . (type_parameters)? . [
  (parameters (parameter name: (_) @parameter.optional default_value: (_)))
  (class_parameters (class_parameter name: (_) @parameter.optional default_value: (_)))
])
[(parameter name: (_) @parameter.rest type: (repeated_parameter_type)) (class_parameter name: (_) @parameter.rest type: (repeated_parameter_type))]
(parameter_types (_) @parameter)
(binding name: (_) @local @parameter type: (_)? @type)
(lambda_expression parameters: (identifier) @local @parameter)
(lambda_expression [(call_expression) (field_expression) (identifier)] @return .)
(field_expression value: (wildcard) @placeholder)
(type_parameters name: (_) @local @parameter.type)
(covariant_type_parameter name: (_) @local @parameter.type)
(contravariant_type_parameter name: (_) @local @parameter.type)
[(tuple_pattern) (tuple_expression) (tuple_type)] @tuple.all
(case_class_pattern type: (_) @variant) @pattern
(case_class_pattern "(" (_) @item) @tuple
(val_definition pattern: [(tuple_pattern) (case_class_pattern)] @pattern value: (_) @value)
(match_expression value: (_) @value body: (_ (case_clause pattern: (_) @pattern)))
(enumerator . (identifier) @local (_) @items)
(typed_pattern pattern: (identifier) @local type: (_) @type)
(capture_pattern name: (_) @local)
; In a pattern, a name that starts with a capital is a constant.
([
  (case_clause pattern: (identifier) @local)
  (case_class_pattern (identifier) @local)
  (tuple_pattern (identifier) @local)
  (infix_pattern (identifier) @local)
] (#match? @local "^[a-z_]"))

(extends_clause type: (_) @base)
(function_definition !return_type body: [(instance_expression) (call_expression) (identifier)] @return)

(call_expression function: (_) @callee arguments: [(arguments) @arguments (block) @passed (case_block) @passed (colon_argument)]) @call
(call_expression arguments: (block . (lambda_expression) @inner) @same)
(instance_expression . (_) @callee arguments: (_)? @arguments) @call
(vararg) @spread
(repeated_parameter_type type: (_) @inner) @same
(generic_function function: (_) @inner type_arguments: (_ (_) @argument)) @generic
(parenthesized_expression (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments (_) @argument)) @generic
[(string) (interpolated_string_expression)] @literal.string
(integer_literal) @literal.integer
(floating_point_literal) @literal.float
(boolean_literal) @literal.boolean
(character_literal) @literal.character
((integer_literal) @literal.long (#match? @literal.long "[lL]$"))
((floating_point_literal) @literal.single (#match? @literal.single "[fF]$"))

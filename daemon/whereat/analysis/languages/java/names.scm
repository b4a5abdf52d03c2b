[(identifier) (type_identifier) (this) (super)] @name
(field_access object: (_) @receiver field: (identifier) @member)
(method_invocation object: (_) @receiver name: (_) @member)
(method_reference . (_) @receiver (identifier) @member @callee) @call
(method_reference . (_) @callee "new") @call
(scoped_type_identifier . (_) @receiver (type_identifier) @member .)
(annotation name: (_) @receiver arguments: (_ (element_value_pair key: (_) @key)))
(switch_expression condition: (_) @receiver body: (_ (_ (switch_label (identifier) @key))))

[
  (block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)
] @scope
(lambda_expression) @scope.function
(object_creation_expression type: (_) @base (class_body) @body) @scope.type
(enum_constant body: (_) @scope.type)

(formal_parameter type: (_) @type name: (_) @local @parameter)
(spread_parameter (_) @type . (variable_declarator name: (_) @local @parameter.rest))
(catch_formal_parameter (catch_type (_) @type) name: (_) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local value: (_)? @value))
(resource type: (_) @type name: (_) @local value: (_) @value)
(enhanced_for_statement type: (_) @type name: (_) @local value: (_) @items)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern . (_) @type (identifier) @local)
(record_pattern_component . (_) @type (identifier) @local)
(record_pattern . (_) @variant (record_pattern_body (record_pattern_component (identifier) @item .))) @pattern @tuple
(lambda_expression parameters: (identifier) @local @parameter)
(inferred_parameters (identifier) @local @parameter)
(type_parameter (type_identifier) @local @parameter.type (type_bound (_) @type)?)

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(lambda_expression body: (expression) @return)
(return_statement (_) @return)
(assignment_expression left: (_) @assigned right: (lambda_expression) @value)

(method_invocation name: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (_) @callee arguments: (_) @arguments) @call
(ternary_expression consequence: (_) @inner) @same
(ternary_expression alternative: (_) @inner) @same
(assignment_expression left: (_) @inner) @same
(update_expression (_) @inner) @same
(unary_expression operand: (_) @inner) @same
(binary_expression (_) @inner operator: ["+" "-" "*" "/" "%" "&" "|" "^" "<<" ">>" ">>>"]) @sum
(binary_expression operator: ["+" "-" "*" "/" "%" "&" "|" "^"] (_) @inner) @sum
(array_creation_expression type: (_) @argument) @generic
(class_literal (_) @argument) @literal.class @generic.call
(parenthesized_expression (_) @inner) @same
(cast_expression type: (_) @inner) @same
(annotated_type (_) @inner .) @same
(wildcard (_) @inner .) @same
(generic_type . (_) @inner (type_arguments (_)? @argument)) @generic
(array_type element: (_) @argument) @generic
(array_access array: (_) @inner) @element
[(integral_type) (floating_point_type) (boolean_type)] @name
(string_literal) @literal.string
[(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)] @literal.integer
(decimal_floating_point_literal) @literal.float
(character_literal) @literal.character
(null_literal) @literal.null
[(true) (false) (instanceof_expression) (binary_expression operator: ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])] @literal.boolean
([(decimal_integer_literal) (hex_integer_literal)] @literal.long (#match? @literal.long "[lL]$"))
((decimal_floating_point_literal) @literal.single (#match? @literal.single "[fF]$"))
(array_type dimensions: (dimensions "[" "[")) @nested
(array_creation_expression (dimensions "[" "[")) @nested
(array_creation_expression (dimensions_expr) . [(dimensions_expr) (dimensions)]) @nested
(variable_declarator value: (switch_expression body: (_ (switch_rule (expression_statement (_) @inner)))) @same)

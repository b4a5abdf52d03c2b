[(identifier) "this" "base"] @name
(member_access_expression expression: _ @receiver name: [(identifier) @member (generic_name (identifier) @member)])
(qualified_name qualifier: (_) @receiver name: [(identifier) @member (generic_name (identifier) @member)])
(member_binding_expression name: [(identifier) @member (generic_name (identifier) @member)])
(conditional_access_expression condition: (_) @receiver [
  (member_binding_expression name: (identifier) @member)
  (invocation_expression function: (member_binding_expression name: (identifier) @member))
])
(argument name: (_) @key (_) @argument .)
(attribute name: [(identifier) @annotation (qualified_name name: (identifier) @annotation)])
(attribute name: (_) @receiver (attribute_argument_list (attribute_argument name: (_) @key)))
(implicit_object_creation_expression
  (initializer_expression (assignment_expression left: (identifier) @key))) @receiver
(implicit_object_creation_expression) @contextual
(with_expression . (_) @receiver (with_initializer . (identifier) @key))
(assignment_expression left: (identifier) @receiver right: (initializer_expression (assignment_expression left: (identifier) @key)))
(is_pattern_expression expression: (_) @receiver pattern: (recursive_pattern !type (property_pattern_clause (subpattern . (identifier) @key))))
(recursive_pattern type: (_) @receiver (property_pattern_clause (subpattern . (identifier) @key)))
(object_creation_expression
  type: (_) @receiver initializer: (initializer_expression (assignment_expression left: (identifier) @key)))

[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_expression_arm)] @scope
[
  (lambda_expression) (anonymous_method_expression) (indexer_declaration) (conversion_operator_declaration)
] @scope.function

(parameter type: (_)? @type name: (_) @local @parameter)
(parameter name: (_) @parameter.optional "=")
(parameter (modifier) @_this name: (_) @parameter.receiver (#eq? @_this "this"))
(parameter_list type: (array_type type: (_) @type) name: (_) @local @parameter.rest)
(parameter_list type: (generic_name (type_argument_list (_) @type)) name: (_) @local @parameter.rest)
(implicit_parameter) @local @parameter
(type_parameter name: (_) @local @parameter.type)
(type_parameter_constraints_clause . (identifier) @assigned (type_parameter_constraint type: (_) @value))
(delegate_declaration type: (_) @type name: (_) @name)
(variable_declarator name: (_) @name "=" (_) @value .)
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @definition.variable)
(foreach_statement type: (_) @type left: (identifier) @local right: (_) @items)
(catch_declaration type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(parenthesized_variable_designation name: (_) @local)
(recursive_pattern type: (_) @type name: (_) @local)
[(parenthesized_variable_designation) (tuple_expression)] @tuple.all
(tuple_type (tuple_element type: (_) @item)) @tuple
(tuple_type (tuple_element type: (_) @type name: (_) @local))
(tuple_type . (tuple_element name: (_))) @scope.type
(foreach_statement left: (declaration_expression (parenthesized_variable_designation) @pattern) right: (_) @items)
(argument (declaration_expression type: (implicit_type) name: (_) @local) @value @contextual @inner) @same
(object_creation_expression type: (_) @assigned initializer: (initializer_expression . (implicit_object_creation_expression)) @value)
[(initializer_expression (implicit_object_creation_expression) @item)] @list
(assignment_expression left: (declaration_expression (parenthesized_variable_designation) @pattern) right: (_) @value)
(assignment_expression left: (_) @assigned right: [(implicit_object_creation_expression) (lambda_expression)] @value)
(from_clause name: (_) @local (_) @items .)
(lambda_expression body: (expression) @return)
(arrow_expression_clause (_) @return)
(return_statement (_) @return)

(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_)? @arguments) @call
(attribute name: (_) @callee) @call
(constructor_initializer ["this" "base"] @callee (argument_list) @arguments) @call
(array_creation_expression type: (_) @inner) @same
(conditional_expression consequence: (_) @inner) @same
(binary_expression left: (_) @inner operator: "??") @same
(binary_expression (_) @inner operator: ["+" "-" "*" "/" "%"]) @sum
(binary_expression operator: ["+" "-" "*" "/" "%"] (_) @inner) @sum
(member_access_expression name: (generic_name) @inner) @same
(qualified_name name: (generic_name) @inner) @same
(nullable_type type: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(await_expression (_) @inner) @same
(postfix_unary_expression (_) @inner "!") @same
(cast_expression type: (_) @inner) @same
(as_expression right: (_) @inner) @same
(generic_name (identifier) @inner (type_argument_list (_) @argument)) @generic
(array_type type: (_) @argument) @generic
(element_access_expression expression: (_) @inner) @element
(predefined_type) @name
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @literal.string
(integer_literal) @literal.integer
(real_literal) @literal.float
(character_literal) @literal.character
(boolean_literal) @literal.boolean
(null_literal) @literal.null
((integer_literal) @literal.long (#match? @literal.long "[lL]$"))
((real_literal) @literal.single (#match? @literal.single "[fF]$"))
(implicit_array_creation_expression (initializer_expression . (_) @item)) @list
(anonymous_object_creation_expression) @scope.type
(anonymous_object_creation_expression (identifier) @local . "=" . (_) @value)

[(identifier) "this" "base"] @name
(member_access_expression expression: _ @receiver name: [(identifier) @member (generic_name (identifier) @member)])
(qualified_name qualifier: (_) @receiver name: [(identifier) @member (generic_name (identifier) @member)])
(member_binding_expression name: [(identifier) @member (generic_name (identifier) @member)])
(conditional_access_expression condition: (_) @receiver [
  (member_binding_expression name: (identifier) @member)
  (invocation_expression function: (member_binding_expression name: (identifier) @member))
])
(argument name: (_) @key)
(object_creation_expression
  type: (_) @receiver initializer: (initializer_expression (assignment_expression left: (identifier) @key)))

[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_expression_arm)] @scope
[
  (lambda_expression) (anonymous_method_expression) (indexer_declaration) (conversion_operator_declaration)
] @scope.function

(parameter type: (_)? @type name: (_) @local)
(parameter_list name: (_) @local)
(implicit_parameter) @local
(type_parameter name: (_) @local)
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value .))
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @definition.variable)
(foreach_statement type: (_) @type left: (identifier) @local right: (_) @items)
(catch_declaration type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(parenthesized_variable_designation name: (_) @local)
(from_clause name: (_) @local)

(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

(invocation_expression function: (_) @callee) @call
(object_creation_expression type: (_) @callee) @call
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
(predefined_type) @literal

(identifier) @name
(dot_index_expression table: (_) @receiver field: (_) @member)
(method_index_expression table: (_) @receiver method: (_) @member)
(field . name: (identifier) @key)

[(block) (for_statement)] @scope
(function_definition) @scope.function
(expression_list (table_constructor) @scope.type)

(parameters name: (_) @local @parameter)
(parameters . name: (_) @parameter.receiver (#eq? @parameter.receiver "self"))
(parameters (vararg_expression) @parameter.rest)
(block (variable_declaration [
  (variable_list name: (_) @local)
  (assignment_statement (variable_list name: (_) @local))
]))
(variable_declaration (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (_) @value)))
(for_generic_clause (variable_list name: (_) @local))
(for_numeric_clause name: (_) @local)

(function_call name: (_) @callee) @call
(function_call arguments: (arguments "(") @arguments) @call
(arguments (vararg_expression) @spread)
(parenthesized_expression (_) @inner) @same
((function_call name: (identifier) @_function arguments: (arguments (identifier) @inner)) @same (#eq? @_function "setmetatable"))

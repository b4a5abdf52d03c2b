(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)
  ]) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . value: (function_definition) @value .)) @definition.function
(field name: (identifier) @name value: (function_definition) @value) @definition.function
(chunk (variable_declaration
  (assignment_statement (variable_list . name: (_) @name) (expression_list . value: (_) @value))) @definition.variable)
(chunk [
  (variable_declaration (assignment_statement (variable_list name: (identifier) @name))) @definition.variable
  (variable_declaration (variable_list name: (identifier) @name)) @definition.variable
  (assignment_statement
    (variable_list name: [(identifier) @name (dot_index_expression table: (identifier) @owner field: (_) @name)]))
  @definition.variable
])

(comment) @comment
(variable_declaration "local" @prefix)

(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: [
    (function_call name: (identifier) @_require arguments: (arguments (string content: (_) @module)))
    (dot_index_expression
      table: (function_call name: (identifier) @_require arguments: (arguments (string content: (_) @module)))
      field: (_) @imported)
  ])
  (#eq? @_require "require")) @import
(function_call
  name: (identifier) @_require arguments: (arguments (string content: (_) @module)) (#eq? @_require "require")) @import
(chunk (return_statement (expression_list . (_) @value)) @export.default)

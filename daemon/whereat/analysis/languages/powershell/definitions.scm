(function_statement (function_name) @name "{" @body (#set! skip "(?i)(?:global|script|local|private):")) @definition.function
(class_statement . (simple_name) @name "{" @body) @definition.class
(class_statement . (simple_name) @_class (class_method_definition (simple_name) @name "{" @body) @definition.constructor
  (#eq? @name @_class))
(class_method_definition (type_literal)? @type . (simple_name) @name "{" @body) @definition.method
(class_property_definition (type_literal)? @type . (variable) @name (#set! skip "\\$")) @definition.field
(enum_statement (simple_name) @name) @definition.enum
(enum_member (simple_name) @name) @definition.variant

; The grammar has a node for each level of precedence.
(assignment_expression
  (left_assignment_expression (logical_expression (bitwise_expression (comparison_expression (additive_expression
    (multiplicative_expression (format_expression (range_expression (array_literal_expression (unary_expression [
      (variable) @name
      (expression_with_unary_operator (cast_expression (type_literal) @type (unary_expression (variable) @name)))
    ]))))))))))
  (assignement_operator "=") value: (_) @value
  (#not-match? @name "(?i)^\\$(null$|env:|script:|global:|\\{)") (#set! skip "\\$(?:\\w+:)?")) @definition.variable
(program (statement_list (pipeline (assignment_expression
  (left_assignment_expression (_ (_ (_ (_ (_ (_ (_ (_ (unary_expression (variable) @name))))))))))
  (assignement_operator "=") value: (_) @value
  (#match? @name "(?i)^\\$(script|global):") (#set! skip "\\$\\w+:")) @definition.variable)))

(script_block_expression) @scope.function
(comment) @comment

(command (command_invokation_operator ".") command_name: (_) @module
  (#match? @module "(?i)\\.psm?1['\"]?$") (#set! imported "*")) @import
(command command_name: (_) @_command command_elements: (command_elements (_) @module)
  (#match? @_command "(?i)^(import-module|using)$") (#match? @module "(?i)\\.ps[md]?1['\"]?$") (#set! imported "*")) @import

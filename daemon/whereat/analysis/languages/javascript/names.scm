; The names, scopes and expressions that JavaScript and TypeScript share.

[(identifier) (this) (super) (shorthand_property_identifier)] @name
(member_expression object: (_) @receiver property: (_) @member)
(pair key: (property_identifier) @key value: (_))
(pair_pattern key: (property_identifier) @member)
(variable_declarator name: (object_pattern (pair_pattern key: (property_identifier) @member)) value: (_) @receiver)
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @member) value: (_) @receiver)

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(arrow_function) (function_expression) (generator_function)] @scope.function
[(object) (class)] @scope.type

(object (pair key: (property_identifier) @local value: (_) @value))
(variable_declaration (variable_declarator name: (identifier) @local.hoisted))
(function_expression name: (_) @local)
(arrow_function parameter: (_) @local)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(for_in_statement kind: _ left: (identifier) @local right: (_) @items)

(return_statement (_) @return)
(arrow_function body: (expression) @return)

(call_expression function: (_) @callee) @call
(new_expression constructor: (_) @callee) @call
(await_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(ternary_expression consequence: (_) @inner) @same
(ternary_expression alternative: (_) @inner) @same
(binary_expression left: (_) @inner operator: ["??" "||"]) @same
(binary_expression operator: ["??" "||"] right: (_) @inner) @same
(object (spread_element (_) @inner)) @same
(subscript_expression object: (_) @inner) @element

(member_expression object: [(string) (template_string) (array) (regex)] @literal)
(variable_declarator value: [(string) (template_string) (array) (regex)] @literal)

; The names, scopes and expressions that JavaScript and TypeScript share.

[(identifier) (this) (super) (shorthand_property_identifier)] @name
(member_expression object: (_) @receiver property: (_) @member)
(pair key: (property_identifier) @key value: (_))
(shorthand_property_identifier) @shorthand
(object_pattern [
  (shorthand_property_identifier_pattern) @member
  (pair_pattern key: (property_identifier) @member)
  (object_assignment_pattern left: (shorthand_property_identifier_pattern) @member)
]) @receiver
(object_pattern) @contextual
(pair_pattern key: (property_identifier) @value value: (_) @pattern)
(variable_declarator name: [(object_pattern) (array_pattern)] @pattern value: (_) @value)
(for_in_statement left: [(object_pattern) (array_pattern)] @pattern right: (_) @items)
(array_pattern) @tuple.all

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(arrow_function) (function_expression) (generator_function)] @scope.function
[(object) (class)] @scope.type

(object (pair key: (property_identifier) @local value: (_) @value))
(variable_declaration (variable_declarator name: (identifier) @local.hoisted))
(function_expression name: (_) @local)
(arrow_function parameter: (_) @local @parameter)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(for_in_statement kind: _ left: (identifier) @local right: (_) @items)

(return_statement (_) @return)
(arrow_function body: (expression) @return)

(assignment_expression
  left: [(identifier) (member_expression)] @assigned
  right: [(object) (array) (new_expression) (call_expression) (identifier) (arrow_function) (await_expression)] @value)
(binary_expression left: (_) @narrowed operator: "instanceof" right: (_) @tested) @test
(method_definition "static" @static name: (_) @name)
(program [(import_statement) (export_statement)] @modular)

(call_expression function: (_) @callee arguments: [(arguments) @arguments (template_string)]) @call
(new_expression constructor: (_) @callee arguments: (_)? @arguments) @call
(arguments (spread_element) @spread)
(array [(object) (array) (new_expression) (identifier) (call_expression)] @item) @list
(await_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(ternary_expression consequence: (_) @inner) @same
(ternary_expression alternative: (_) @inner) @same
(binary_expression left: (_) @inner operator: ["??" "||"]) @same
(binary_expression operator: ["??" "||"] right: (_) @inner) @same
(object (spread_element (_) @inner)) @same
(array . (spread_element (_) @inner)) @same
(subscript_expression object: (_) @inner) @element
(subscript_expression index: (number) @name)
(call_expression function: (member_expression) @_all arguments: (arguments . (array . (_) . (_)) @tuple.all .) (#eq? @_all "Promise.all"))

(member_expression object: [(string) (template_string) (array) (regex)] @literal)
(variable_declarator value: [(string) (template_string) (array) (regex)] @literal)

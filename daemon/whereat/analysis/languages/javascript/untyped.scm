; What JavaScript writes differently from TypeScript.

(field_definition
  property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(field_definition property: (_) @name value: (_)? @value) @definition.field
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @definition.field
(formal_parameters (identifier) @local)
(class_heritage (_) @base)

; What JavaScript writes differently from TypeScript.

(field_definition
  property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(field_definition property: (_) @name value: (_)? @value) @definition.field
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @definition.field
(field_definition "static" @static property: (_) @name)
(formal_parameters (identifier) @local)
(formal_parameters [
  (identifier) @parameter (object_pattern) @parameter (array_pattern) @parameter
  (assignment_pattern left: (_) @parameter.optional)
  (rest_pattern (_) @parameter.rest)
])
(class_heritage (_) @base)

[(variable) (name) (constructor) (operator) (constructor_operator) (module_id)] @name
(qualified module: (module (module_id) @receiver .) id: (_) @member)
(projection expression: (_) @receiver field: (field_name (variable) @member))

[(function match: (_)) (lambda) (alternative) (let_in) (do) (list_comprehension)] @scope
(instance_declarations [(function) (bind)] @scope.function)

([
  (patterns) @local
  (bind pattern: (_) @local)
  (generator pattern: (_) @local)
  (pattern_guard pattern: (_) @local)
  (alternative pattern: (_) @local)
  (function (infix left_operand: (_) @local))
  (function (infix right_operand: (_) @local))
] (#set! each "variable") (#set! except "field_name"))
(local_binds [(function name: (variable) @local.hoisted) (bind name: (variable) @local)])

(apply function: [(variable) (constructor) (qualified)] @callee) @call
(qualified id: (_) @inner) @same

[(variable) (name) (constructor) (operator) (constructor_operator) (module_id)] @name
(qualified module: (module (module_id) @receiver .) id: (_) @member)
(projection expression: (_) @receiver field: (field_name (variable) @member))

[(function) (lambda) (alternative) (let_in) (do) (list_comprehension)] @scope

(patterns (variable) @local)
(local_binds [(function name: (variable) @local.hoisted) (bind name: (variable) @local)])
(bind pattern: (variable) @local)
(generator pattern: (variable) @local)
(alternative pattern: (variable) @local)
(field_pattern pattern: (variable) @local)
(as bind: (_) @local)
(type_params bind: (variable) @local)

(apply function: [(variable) (constructor) (qualified)] @callee) @call
(qualified id: (_) @inner) @same

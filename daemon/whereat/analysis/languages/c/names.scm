[(identifier) (type_identifier)] @name
(field_expression argument: (_) @receiver field: (field_identifier) @member)
(field_designator (field_identifier) @key)
(preproc_params (identifier) @local)
(preproc_arg) @words

(parameter_declaration
  type: (_) @type
  declarator: [(identifier) @local (_ declarator: [(identifier) @local (_ declarator: (identifier) @local)])])

(call_expression function: (_) @callee) @call
(struct_specifier name: (_) @inner) @same
(union_specifier name: (_) @inner) @same
(field_expression argument: [
  (subscript_expression argument: (_) @inner) @same
  (parenthesized_expression [(cast_expression type: (type_descriptor type: (_) @inner)) (pointer_expression argument: (_) @inner)]) @same
])

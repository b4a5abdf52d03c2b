[(identifier) (type_identifier)] @name
(field_expression argument: (_) @receiver field: (field_identifier) @member)
(field_designator (field_identifier) @key)
(initializer_list (initializer_pair . designator: (field_designator (field_identifier) @key))) @receiver @contextual
(initializer_list (initializer_list . (initializer_pair)) @item) @list
(initializer_pair designator: (field_designator (field_identifier) @assigned) . value: (initializer_list) @value)
(init_declarator declarator: [(identifier) @assigned (array_declarator declarator: (identifier) @assigned)] value: (initializer_list) @value)
(compound_literal_expression type: (_) @assigned value: (_) @value)
(type_descriptor type: (_) @inner) @same
(preproc_params (identifier) @local)
(preproc_arg) @words

(parameter_declaration
  type: (_) @type
  declarator: [(identifier) @local (_ declarator: [(identifier) @local (_ declarator: (identifier) @local)])])

((parameter_declaration type: (_) @type) @pattern @parameter (#not-eq? @parameter "void"))
(parameter_declaration declarator: (_ declarator: (parenthesized_declarator (_ (identifier) @local))))
(parameter_declaration declarator: (_ parameters: (_) @scope.function))

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(struct_specifier name: (_) @inner) @same
(union_specifier name: (_) @inner) @same
(field_expression argument: [
  (subscript_expression argument: (_) @inner) @same
  (parenthesized_expression [(cast_expression type: (type_descriptor type: (_) @inner)) (pointer_expression argument: (_) @inner)]) @same
])

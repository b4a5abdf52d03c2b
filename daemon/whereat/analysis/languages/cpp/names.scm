[(namespace_identifier) (this)] @name
(qualified_identifier scope: (_) @receiver name: [
  (identifier) @member (type_identifier) @member
  (template_type name: (_) @member)
  (template_function name: (_) @member)
  (qualified_identifier scope: (namespace_identifier) @member)
])
(field_expression argument: (_) @receiver field: (template_method name: (_) @member))
(field_initializer (field_identifier) @key)

[(for_range_loop) (catch_clause)] @scope
(lambda_expression) @scope.function

(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @local))
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)])
(optional_parameter_declaration type: (_) @type) @pattern @parameter.optional
(variadic_declarator (identifier) @local)
(parameter_list ["..." (variadic_parameter_declaration)] @parameter.rest)
(template_declaration parameters: (_ [
  (type_parameter_declaration (type_identifier) @parameter.type)
  (optional_type_parameter_declaration name: (_) @parameter.type)
])) @region
(structured_binding_declarator) @tuple.all
(init_declarator declarator: [(structured_binding_declarator) @pattern (_ (structured_binding_declarator) @pattern)] value: (_) @value)
(for_range_loop declarator: [(structured_binding_declarator) @pattern (_ (structured_binding_declarator) @pattern)] right: (_) @items)
(return_statement [(identifier) (call_expression) (new_expression) (initializer_list)] @return)
(for_range_loop type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)] right: (_) @items)
(structured_binding_declarator (identifier) @local)
(declaration
  type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name)] value: (_) @value))
(function_declarator declarator: [(identifier) (field_identifier)] @name (trailing_return_type (_) @type))

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

(new_expression type: (_) @callee arguments: (_)? @arguments) @call
(declaration type: (_) @callee declarator: (init_declarator value: (argument_list) @arguments)) @call
(parameter_pack_expansion) @spread
(pointer_expression argument: (_) @inner) @same
[(primitive_type) (sized_type_specifier)] @name
(argument_list [
  (string_literal) @literal.string (concatenated_string) @literal.string (raw_string_literal) @literal.string
  (char_literal) @literal.character
  (true) @literal.boolean (false) @literal.boolean
  (null) @literal.null
])
(argument_list (number_literal) @literal.integer (#not-match? @literal.integer "[.]"))
(argument_list (number_literal) @literal.float (#match? @literal.float "[.]"))
(compound_literal_expression type: (_) @callee) @call
(qualified_identifier name: [(qualified_identifier) (template_type) (template_function)] @inner) @same
(template_function name: (_) @inner arguments: (_ (_)? @argument)) @generic
(field_expression field: (template_method name: (_) @inner arguments: (_ (_)? @argument))) @generic
(template_type name: (_) @inner arguments: (template_argument_list (_)? @argument)) @generic
(call_expression
  function: (qualified_identifier name: (template_function name: (_) @_get arguments: (_ . (number_literal) @name .)))
  arguments: (argument_list . (_) @inner .)
  (#eq? @_get "get")) @element
(subscript_expression argument: (_) @inner) @element
(condition_clause (declaration type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)] value: (_) @value))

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
(variadic_declarator (identifier) @local)
(for_range_loop type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)] right: (_) @items)
(structured_binding_declarator (identifier) @local)
(declaration
  type: (placeholder_type_specifier)
  declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name)] value: (_) @value))
(function_declarator declarator: [(identifier) (field_identifier)] @name (trailing_return_type (_) @type))

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

(new_expression type: (_) @callee) @call
(compound_literal_expression type: (_) @callee) @call
(type_descriptor type: (_) @inner) @same
(qualified_identifier name: [(qualified_identifier) (template_type) (template_function)] @inner) @same
(template_function name: (_) @inner) @same
(field_expression field: (template_method name: (_) @inner)) @same
(template_type name: (_) @inner arguments: (template_argument_list (_)? @argument)) @generic

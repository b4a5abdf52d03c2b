[(identifier) (type_identifier) (self) (crate) (super)] @name
(field_expression value: (_) @receiver field: [(field_identifier) (integer_literal)] @member)
(scoped_identifier path: (_) @receiver "::" @static name: (_) @member)
(scoped_type_identifier path: (_) @receiver "::" @static name: (_) @member)
(struct_expression name: (_) @receiver body: (field_initializer_list (field_initializer field: (field_identifier) @key)))
(struct_expression name: (_) @receiver body: (_ (shorthand_field_initializer (identifier) @key @shorthand)))
(struct_pattern type: (_) @receiver (field_pattern name: [(field_identifier) @key (shorthand_field_identifier) @member]))
(field_pattern name: (_) @value pattern: (_) @pattern)

; A macro's arguments are only tokens.
(token_tree [(identifier) (self)] @receiver . ["." "::" @static] . (identifier) @member)
(token_tree (token_tree) @receiver . "." . (identifier) @member)
(macro_invocation (token_tree . "[" [(identifier) (token_tree . "(")] @item . ["," ";" "]"])) @list
(token_tree (identifier) @receiver . (token_tree . "{" (identifier) @key . ":"))
(token_tree (identifier) @callee . (token_tree . "(") @call)
(macro_invocation
  macro: (_) @_macro (token_tree [(string_literal) (raw_string_literal)] @words)
  (#match? @_macro "(print|write|format|panic|assert|unreachable|todo|unimplemented|trace|debug|info|warn|error|log|bail|anyhow|ensure)")
  (#set! find "\\{\\{|(?:\\{(?=\\w+[:}])|[:.<^>](?=\\w+\\$))(?P<name>[A-Za-z_]\\w*)"))
; Where items stand, a macro whose tokens start like an item holds items.
(
  [
    (source_file [(macro_invocation (token_tree) @embedded) (expression_statement (macro_invocation (token_tree) @embedded))])
    (declaration_list [(macro_invocation (token_tree) @embedded) (expression_statement (macro_invocation (token_tree) @embedded))])
  ]
  (#match? @embedded "^.(?:\\s|//.*|/\\*[\\s\\S]*?\\*/)*+(?:#!?\\[|(?:pub|fn|struct|enum|union|trait|impl|mod|use|static|const|type|async|unsafe|extern)\\b|[\\w:]+!)")
  (#set! brackets "yes"))
(macro_invocation macro: (_) @_macro (token_tree (token_tree . "{") @embedded) (#match? @_macro "cfg_if$") (#set! brackets "yes"))

[(block) (match_arm) (for_expression) (if_expression) (while_expression)] @scope
(closure_expression) @scope.function
(function_type return_type: (_)? @type) @scope.function

(parameter pattern: (identifier) @local)
(parameter pattern: _ @pattern @parameter type: (_) @type)
(parameter pattern: (self) @parameter.receiver)
(self_parameter (self) @parameter.receiver)
(function_type parameters: (parameters (_type) @parameter))
(closure_parameters (identifier) @local)
(closure_parameters [(identifier) (reference_pattern) (tuple_pattern) (struct_pattern) (mut_pattern) "_"] @parameter)
(where_predicate left: (type_identifier) @assigned bounds: (trait_bounds (_) @value))
(type_parameter name: (_) @local @parameter.type bounds: (trait_bounds (_) @type)?)
(const_parameter name: (_) @local)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(for_expression pattern: (identifier) @local value: (_) @items)
(for_expression pattern: [(tuple_pattern) (reference_pattern)] @pattern value: (_) @items)
(let_condition pattern: (_) @pattern value: (_) @value)
(let_declaration pattern: [(tuple_pattern) (tuple_struct_pattern)] @pattern type: (_)? @type value: (_) @value)
(match_expression value: (_) @value body: (_ (match_arm pattern: (match_pattern . (_) @pattern))))
(tuple_struct_pattern type: (_) @variant) @pattern
(tuple_struct_pattern "(" [(_) "_"] @item) @tuple
(tuple_pattern [(_) "_"] @item) @tuple
[(tuple_type) (tuple_expression)] @tuple.all
(ordered_field_declaration_list type: (_) @item) @tuple
(struct_item name: (_) @name body: (ordered_field_declaration_list) @fields)
(enum_variant name: (_) @name body: (ordered_field_declaration_list) @fields)
(enum_variant name: (_) @name body: (field_declaration_list) @value)
(enum_variant body: (field_declaration_list) @scope.type)
[(ref_pattern (_) @inner) (mut_pattern (_) @inner .) (reference_pattern (_) @inner .)] @same
(field_pattern name: (shorthand_field_identifier) @local)
; In a pattern, a name in capitals is a constant or a variant.
([
  (tuple_pattern (identifier) @local)
  (tuple_struct_pattern "(" (identifier) @local)
  (slice_pattern (identifier) @local)
  (ref_pattern (identifier) @local)
  (mut_pattern (identifier) @local)
  (reference_pattern (identifier) @local)
  (captured_pattern . (identifier) @local)
  (match_pattern . (identifier) @local)
  (field_pattern pattern: (identifier) @local)
] (#match? @local "^[a-z_]"))

(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))

(closure_expression body: [(call_expression) (field_expression) (identifier) (reference_expression) (struct_expression)] @return)

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(array_expression . (_) @item) @list
(type_binding type: (_) @inner) @same
(macro_invocation macro: (_) @callee) @call
(struct_expression name: (_) @inner) @same
(generic_function function: (_) @inner type_arguments: (_ (_) @argument)) @generic
(reference_type type: (_) @inner) @same
(pointer_type type: (_) @inner) @same
(dynamic_type trait: (_) @inner) @same
(abstract_type trait: (_) @inner) @same
(bounded_type (_) @inner) @same
(reference_expression value: (_) @inner) @same
(try_expression (_) @inner) @same
(await_expression (_) @inner) @same
(unary_expression "*" (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(type_cast_expression type: (_) @inner) @same
(generic_type type: (_) @inner type_arguments: (type_arguments [(_type) (type_binding)]? @argument)) @generic
(array_type element: (_) @argument) @generic
(index_expression . (_) @inner) @element
(field_expression value: [(string_literal) (array_expression)] @literal)
(parameter type: [(primitive_type) @name (reference_type type: (primitive_type) @name)])
(impl_item type: [(primitive_type) @name (reference_type type: (primitive_type) @name)])
(bracketed_type [(qualified_type alias: (_) @inner) (_type) @inner]) @same
(let_declaration
  value: [
    (block (_expression) @inner .)
    (unsafe_block (block (_expression) @inner .))
    (if_expression consequence: (block (_expression) @inner .))
    (match_expression body: (_ (match_arm value: [(identifier) (call_expression) (field_expression) (struct_expression)] @inner)))
  ] @same)

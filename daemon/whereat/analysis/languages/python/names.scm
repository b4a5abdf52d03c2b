; Not every `(identifier)`: the other patterns capture half of them already, and each match takes time.
(primary_expression/identifier) @name
(augmented_assignment left: (identifier) @name)
(list_splat (identifier) @name)
(dotted_name (identifier) @name)
(generic_type (identifier) @name)
(splat_type (identifier) @name)
(keyword_pattern (identifier) @name)
(splat_pattern (identifier) @name)
(as_pattern (identifier) @name)
(aliased_import alias: (_) @name)
(ERROR (identifier) @name)
(attribute object: (_) @receiver attribute: (_) @member)
(member_type (_) @receiver (identifier) @member)
(keyword_argument name: (_) @key)

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.function

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter (identifier) @local type: (_) @type)
(typed_default_parameter name: (_) @local type: (_) @type)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(for_statement left: (identifier) @local right: (_) @items)
(for_in_clause left: (identifier) @local right: (_) @items)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(as_pattern_target (tuple (identifier) @local))
(named_expression name: (_) @local value: (_) @value)
(case_pattern (dotted_name . (identifier) @local .))
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(return_statement [(identifier) (attribute) (call) (await) (conditional_expression) (boolean_operator)] @return)

(call function: (_) @callee) @call
(type (_) @inner) @same
(type (string (string_content) @quoted @inner) @same (#match? @quoted "^\\w+$"))
(type (subscript subscript: (string (string_content) @quoted @inner) @same) (#match? @quoted "^\\w+$"))
(assignment
  right: (call arguments: (argument_list . (string) . (keyword_argument name: (_) @_bound value: (_) @inner))) @same
  (#eq? @_bound "bound"))
(assignment
  right: (call function: (_) @_cast arguments: (argument_list . (_) @inner . (_) .)) @same
  (#any-of? @_cast "cast" "t.cast" "typing.cast"))
(await (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(boolean_operator (_) @inner) @same
(conditional_expression . (_) @inner) @same
(conditional_expression (_) @inner .) @same
(binary_operator left: (_) @inner operator: "|") @same
(binary_operator operator: "|" right: (_) @inner) @same
(union_type (_) @inner) @same
(generic_type (identifier) @inner (type_parameter (_) @argument)) @generic
(subscript value: (_) @inner subscript: (_) @argument) @generic

(attribute object: [(string) (list) (dictionary) (set) (tuple)] @literal)
(assignment right: [(string) (list) (dictionary) (set) (list_comprehension) (dictionary_comprehension)] @literal)

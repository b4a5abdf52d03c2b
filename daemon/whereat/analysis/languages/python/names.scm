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
(keyword_argument name: (_) @key value: (_) @argument)
(class_pattern . (dotted_name) @receiver (case_pattern (keyword_pattern . (identifier) @key)))

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.function

(parameters (identifier) @local @parameter)
(lambda_parameters (identifier) @local @parameter)
(default_parameter name: (identifier) @local @parameter.optional)
(typed_parameter (identifier) @local @parameter type: (_) @type)
(typed_default_parameter name: (_) @local @parameter.optional type: (_) @type)
(list_splat_pattern (identifier) @local)
(parameters (list_splat_pattern (identifier) @parameter.rest))
(lambda_parameters (list_splat_pattern (identifier) @parameter.rest))
(typed_parameter (list_splat_pattern (identifier) @pattern @parameter.rest) type: (_) @type)
(dictionary_splat_pattern (identifier) @local @parameter.keywords)
(keyword_separator) @parameter.named_after
(positional_separator) @parameter.unnamed_before
(class_definition type_parameters: (_ (type [(identifier) @local @parameter.type (_ . (type (identifier) @local @parameter.type))])))
(function_definition type_parameters: (_ (type (identifier) @local @parameter.type)))
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(for_statement left: [(identifier) @local (pattern_list) @pattern (tuple_pattern) @pattern] right: (_) @items)
(for_in_clause left: [(identifier) @local (pattern_list) @pattern (tuple_pattern) @pattern] right: (_) @items)
(assignment left: [(pattern_list) (tuple_pattern)] @pattern right: (_) @value)
[(pattern_list) (tuple_pattern) (expression_list)] @tuple.all
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(with_item (as_pattern alias: (as_pattern_target (identifier) @entered)))
(as_pattern (case_pattern (class_pattern . (dotted_name) @type)) (identifier) @local)
(as_pattern_target (tuple (identifier) @local))
(named_expression name: (_) @local value: (_) @value)
(case_pattern (dotted_name . (identifier) @local .))
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(return_statement
  [(identifier) (attribute) (call) (await) (conditional_expression) (boolean_operator) (expression_list)] @return)
(lambda body: (_) @return)
(yield "yield" . [(identifier) (attribute) (call)] @yield)

(call function: (_) @callee arguments: (argument_list) @arguments) @call
(call function: (_) @callee arguments: (generator_expression) @passed) @call
[(list_splat) (dictionary_splat)] @spread
(match_statement
  subject: (_) @narrowed
  body: (block (case_clause (case_pattern (class_pattern . (dotted_name) @tested)) consequence: (_) @region)))
(type (_) @inner) @same
; A quoted type is code, but for the values of `Literal` and the notes of `Annotated`.
(type
  [
    (string (string_content) @embedded @inner) @same
    (subscript subscript: [
      (string (string_content) @embedded @inner) @same
      (subscript subscript: (string (string_content) @embedded @inner) @same)
    ])
  ]
  (#match? @embedded "^[\\w.]+([\\[|].*| [|].*)?$"))
(generic_type (identifier) @_literal (type_parameter) @verbatim (#eq? @_literal "Literal"))
(generic_type (identifier) @_annotated (type_parameter . (_) (_) @verbatim) (#eq? @_annotated "Annotated"))
(type
  [(subscript value: (_) @_literal) (subscript subscript: (subscript value: (_) @_literal))] @verbatim
  (#match? @_literal "(Literal|Annotated)$"))
(assignment
  right: (call arguments: (argument_list . (string) . (keyword_argument name: (_) @_bound value: (_) @inner))) @same
  (#eq? @_bound "bound"))
(call
  function: (_) @_cast arguments: (argument_list . (string (string_content) @embedded @inner) @same . (_) .)
  (#any-of? @_cast "cast" "t.cast" "typing.cast"))
(keyword_argument name: (_) @_bound value: (string (string_content) @embedded @inner) @same (#eq? @_bound "bound"))
(assignment
  type: (type) @_alias right: (string (string_content) @embedded @inner) @same
  (#any-of? @_alias "TypeAlias" "t.TypeAlias" "typing.TypeAlias"))
(subscript
  value: (identifier) @_generic subscript: (string (string_content) @embedded @inner) @same
  (#any-of? @_generic "Dict" "Iterable" "List" "Optional" "Sequence" "Set" "Tuple" "Type" "Union" "dict" "list" "set" "tuple" "type"))
(class_definition superclasses: (_ (subscript subscript: (string (string_content) @embedded @inner) @same)))
(generic_type (type_parameter (type (list (string (string_content) @embedded @inner) @same))))
(generic_type (identifier) @inner (type_parameter (type (list (_) @argument)))) @generic
(type (subscript value: (_) @inner subscript: (list (_) @argument)) @generic)
(function_definition
  return_type: (type [(generic_type (identifier) @_guard (type_parameter (_) @guard)) (subscript value: (_) @_guard subscript: (_) @guard)])
  (#match? @_guard "Type(Guard|Is)$"))
(await (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(boolean_operator (_) @inner) @same
(conditional_expression . (_) @inner) @same
(conditional_expression (_) @inner .) @same
(binary_operator left: (_) @inner operator: "|") @same
(binary_operator operator: "|" right: (_) @inner) @same
(union_type (_) @inner) @same
(generic_type (identifier) @inner (type_parameter (_) @argument)) @generic
(subscript value: (_) @inner subscript: (expression) @argument) @generic
(subscript value: (_) @inner subscript: (slice)) @same
(subscript subscript: (integer) @name)

(attribute object: [(string) (list) (dictionary) (set) (tuple)] @literal)
(assignment right: (list . [(call) (identifier)] @item) @list)
(for_statement right: [(list . [(call) (identifier)] @item) (tuple . [(call) (identifier)] @item)] @list)
[(list_comprehension body: (_) @item) (set_comprehension body: (_) @item) (generator_expression body: (_) @item)] @list
(assignment right: (dictionary . (pair key: (string) @literal @argument value: [(call) (identifier)] @argument)) @generic)
(assignment right: (dictionary_comprehension body: (pair key: (_) @argument value: (_) @argument)) @generic)
(assignment right: [(string) (list) (dictionary) (set) (list_comprehension) (dictionary_comprehension)] @literal)

(call
  function: (identifier) @_test
  arguments: (argument_list . [(identifier) (attribute)] @narrowed . [(identifier) (attribute) (tuple) (binary_operator)] @tested .)
  (#eq? @_test "isinstance")) @test
(call function: (identifier) @tested arguments: (argument_list . (identifier) @narrowed .) (#match? @tested "^_?is_")) @test
(comparison_operator
  . (call function: (identifier) @_type arguments: (argument_list . (_) @narrowed .)) ["is" "=="] (_) @tested .
  (#eq? @_type "type")) @test
(argument_list . [(identifier) (attribute)] . (tuple) @tuple.all .)
(assignment
  left: (identifier) @parameter.type right: (call function: (_) @_maker arguments: (argument_list . (string)))
  (#match? @_maker "TypeVar$"))

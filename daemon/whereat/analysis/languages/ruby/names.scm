[(identifier) (constant) (instance_variable) (class_variable) (global_variable) (self)] @name
(call receiver: (_) @receiver method: (_) @member)
(scope_resolution scope: (_) @receiver name: (_) @member)

[(block) (do_block) (lambda)] @scope

(method_parameters (identifier) @local @parameter)
(block_parameters (identifier) @local @parameter)
(lambda_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (_) @local @parameter.optional)
(keyword_parameter name: (_) @local @parameter @label)
(keyword_parameter name: (_) @parameter.optional value: (_))
(splat_parameter name: (_)? @local) @parameter.rest
(forward_parameter) @parameter.rest @parameter.keywords
(hash_splat_parameter name: (_)? @local) @parameter.keywords
(block_parameter name: (_) @local)
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)

(superclass (_) @base)
(call
  !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_mixin "include" "extend" "prepend"))

(singleton_method "def" @static name: (_) @name)
(singleton_class "class" @static body: (_ (method name: (_) @name)))
(method body: (body_statement [(call) (identifier) (instance_variable) (self) (operator_assignment)] @return .))
(singleton_method body: (body_statement [(call) (identifier) (instance_variable)] @return .))
(call
  receiver: (_) @narrowed method: (identifier) @_test arguments: (argument_list (_) @tested)
  (#any-of? @_test "is_a?" "kind_of?" "instance_of?")) @test
(case value: (_) @narrowed (when . pattern: (pattern (_) @tested) . body: (_) @region))

(call method: (_) @callee arguments: (_)? @arguments block: (_)? @trailing) @call
(argument_list (pair key: (hash_key_symbol) @key value: (_)? @argument))
(argument_list [(splat_argument) (hash_splat_argument) (forward_argument) (block_argument)] @spread)
; `map(&:name)` calls the method on each item.
(block_argument "&" @receiver @placeholder (simple_symbol) @member @callee @call (#set! trim ":"))
(array . [(call) (identifier)] @item) @list
(operator_assignment right: (_) @inner) @same
(parenthesized_statements (_) @inner .) @same
(call receiver: [(string) (array) (hash) (regex) (integer)] @literal)
(assignment right: [(string) (array) (hash)] @literal)

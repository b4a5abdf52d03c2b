; What TypeScript adds to the queries that it shares with JavaScript.

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(type_alias_declaration name: (_) @name value: (_) @value) @definition.type
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body name: (property_identifier) @name @definition.variant)
(enum_assignment name: (property_identifier) @name) @definition.variant
(internal_module name: (identifier) @name body: (_) @body) @definition.namespace
(module name: (identifier) @name body: (_) @body) @definition.namespace
(function_signature name: (_) @name return_type: (_)? @type) @declaration.function
(method_signature name: (property_identifier) @name return_type: (_)? @type) @declaration.method
(abstract_method_signature name: (property_identifier) @name return_type: (_)? @type) @declaration.method
(public_field_definition
  name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(property_signature name: (property_identifier) @name type: (_)? @type) @definition.field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.field
(ambient_declaration "declare" @prefix)

(export_statement "=" @export.default (_) @value)
(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import

[(type_identifier) (this_type)] @name
(nested_type_identifier module: (_) @receiver name: (_) @member)
(nested_identifier object: (_) @receiver property: (_) @member)

(object_type) @scope.type
[(function_type return_type: (_) @type) (constructor_type type: (_) @type)] @scope.function
[(call_signature) (construct_signature)] @scope.function
[(conditional_type) (index_signature)] @scope

(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local type: (_)? @type)
(required_parameter pattern: [(object_pattern) (array_pattern)] @pattern type: (_) @type)
(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @parameter !value)
(required_parameter pattern: (_) @parameter.optional @assigned value: (_) @value)
(required_parameter pattern: (rest_pattern (_) @pattern @parameter.rest) type: (_)? @type)
(optional_parameter pattern: (_) @parameter.optional)
(variable_declarator name: [(object_pattern) (array_pattern)] @pattern type: (_) @type)
(public_field_definition "static" @static name: (_) @name)
(type_parameter name: (_) @local @parameter.type constraint: (constraint (_) @type)?)
(infer_type . (type_identifier) @local)
(mapped_type_clause name: (_) @local)
(index_signature name: (_) @local)
(variable_declarator name: (identifier) @name type: (_) @type)
(function_declaration name: (_) @name return_type: (_) @type)
(generator_function_declaration name: (_) @name return_type: (_) @type)
(method_definition name: (_) @name return_type: (_) @type)
(arrow_function return_type: (_) @type) @scope.function
(function_expression return_type: (_) @type) @scope.function

(extends_clause value: (_) @base !type_arguments)
(extends_clause value: (_) @inner type_arguments: (_ (_) @argument)) @generic @base
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

(type_annotation (_) @inner) @same
(parenthesized_type (_) @inner) @same
(readonly_type (_) @inner) @same
(union_type (_) @inner) @same
(intersection_type (_) @inner) @same
(type_query (_) @inner) @same
(non_null_expression (_) @inner) @same
(as_expression (_) @inner .) @same
(satisfies_expression . (_) @inner) @same
(satisfies_expression . (_) @value (_) @assigned .)
(as_expression . [(object) (array)] @value (_) @assigned .)
(tuple_type) @tuple.all
(call_expression type_arguments: (_ (_) @argument)) @generic.call
(new_expression type_arguments: (_ (_) @argument)) @generic.call
(generic_type name: (_) @inner type_arguments: (type_arguments (_) @argument)) @generic
(array_type (_) @argument) @generic
((predefined_type) @literal (#any-of? @literal "string" "number" "boolean"))
(object_type . (index_signature index_type: (_) @argument type: (_) @argument) .) @generic

; A string in a type can name a member.
(lookup_type . (_) @receiver (literal_type (string (string_fragment) @member @inner))) @same
(lookup_type . (_) @inner [(predefined_type) (literal_type (number) @name)] .) @element
(generic_type
  name: (_) @_keys
  type_arguments: (type_arguments . (_) @receiver . (_) @member)
  (#any-of? @_keys "Omit" "Pick") (#set! each "string_fragment"))

(type_predicate type: (_) @guard)
(call_expression
  function: (identifier) @tested arguments: (arguments . [(identifier) (member_expression)] @narrowed .)
  (#match? @tested "^(is|assert)[A-Z]")) @test

; `forwardRef<Element, Props>` states the props in the second place.
(call_expression
  function: (_) @_forward
  type_arguments: (_ . (_) . (_) @type .)
  arguments: (arguments . (_ parameters: (_ . (required_parameter pattern: (_) @pattern))) @inner)
  (#match? @_forward "forwardRef$")) @same

(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name (type_identifier) @base)))
(protocol_declaration (protocol_reference_list (identifier) @base))

(method_parameter (method_type)? @type . (identifier) @local) @parameter
(_ (method_parameter) . (identifier) @label @key . (method_parameter) @parameter)
(method_type (type_name [(type_identifier) (generic_specifier) (typedefed_specifier)] @inner)) @same
(typedefed_specifier (protocol_reference_list (identifier) @inner)) @same
(generic_specifier . (type_identifier) @inner (type_name (type_identifier) @argument)) @generic
(for_statement type: (_) @type . [(identifier) @local (pointer_declarator declarator: (identifier) @local)])

; The name has no children, so a message with no colon has no arguments.
(message_expression receiver: (_) @receiver . method: (_) @member @callee @arguments) @call
(message_expression receiver: (_) . method: (_) @callee . ":" . (_) @passed) @call
(message_expression receiver: (_) . method: (_) @callee method: (_) @key @passed) @call
(message_expression receiver: (cast_expression type: (type_descriptor type: (_) @inner)) @same)
((selector_expression) @named (#set! as "member") (#set! find "\\(\\s*(\\w+)"))

(translation_unit (function_definition
  . (storage_class_specifier "static") @private . (type_qualifier)? . type: (_)
  declarator: (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])))
(translation_unit (declaration
  . (storage_class_specifier "static") @private
  declarator: [(identifier) @name (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])]))

(class_interface "@interface" . (identifier) @name . ":") @declaration.class
(class_interface "@interface" . (identifier) @name . (parameterized_arguments) . ":") @declaration.class
(class_implementation "@implementation" . (identifier) @name !category) @definition.class
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface

; Categories, and the extensions that have no name.
(class_interface "@interface" . (identifier) @owner "(") @scope.type
(class_implementation "@implementation" . (identifier) @owner category: (_)) @scope.type

; A method is named by the first part of its selector. The other parts are its parameters' labels.
(method_definition ["-" "+"] . (method_type) @type . (identifier) @name (compound_statement) @body) @definition.method
(method_definition ["-" "+"] . (identifier) @name (compound_statement) @body) @definition.method
(method_declaration ["-" "+"] . (method_type) @type . (identifier) @name) @declaration.method
(method_declaration ["-" "+"] . (identifier) @name) @declaration.method

(property_declaration (struct_declaration
  [(type_identifier) (generic_specifier) (typedefed_specifier)]? @type .
  (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)]))) @definition.field
(property_declaration (struct_declaration (struct_declarator [
  (identifier) @name
  (pointer_declarator declarator: (identifier) @name)
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
  (pointer_declarator declarator: (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name))))
]))) @definition.field
(instance_variable (struct_declaration
  [(type_identifier) (generic_specifier) (typedefed_specifier)]? @type
  (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)]))) @definition.field

(type_definition declarator: [
  (function_declarator declarator: (parenthesized_declarator (block_pointer_declarator declarator: (type_identifier) @name)))
  (pointer_declarator declarator:
    (function_declarator declarator: (parenthesized_declarator (block_pointer_declarator declarator: (type_identifier) @name))))
]) @definition.type

(block_literal) @scope.function
(module_import path: (_) @module) @import

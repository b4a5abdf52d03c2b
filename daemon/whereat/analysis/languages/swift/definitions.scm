(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner) @scope.type
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration (type_identifier) @name "=" . (_) @value) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @declaration.type
(enum_entry name: (simple_identifier) @name) @definition.variant
(function_declaration "func" . _ @name body: (_) @body) @definition.function
(protocol_function_declaration "func" . _ @name) @declaration.method
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
(subscript_declaration "subscript" @name (computed_property)? @body) @definition.method
(property_declaration
  name: (pattern bound_identifier: (_) @name) computed_value: (_) @body) @definition.property
(property_declaration name: (pattern bound_identifier: (_) @name)) @definition.variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @definition.field

[(comment) (multiline_comment)] @comment
(attribute) @prefix

(import_declaration (identifier) @module (#set! imported "*")) @import

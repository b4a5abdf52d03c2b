(function_declaration name: (_) @name body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body) @definition.method
(method_elem name: (_) @name) @declaration.method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: (_) @value) @definition.type
(field_declaration name: (_) @name type: (_) @type) @definition.field
(const_spec (identifier) @name type: (_)? @type (#not-eq? @name "_")) @definition.constant
(var_spec name: (identifier) @name type: (_)? @type (#not-eq? @name "_")) @definition.variable

(comment) @comment
(type_declaration "type" @prefix)
(const_declaration "const" @prefix)
(var_declaration "var" @prefix)

(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec name: (dot) path: (_) @module (#set! imported "*")) @import
(import_spec name: (blank_identifier) path: (_) @module) @import
(import_spec !name path: (_) @module (#set! binds "last")) @import

; What JavaScript and TypeScript define and import alike.

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(class_declaration name: (_) @name body: (_) @body) @definition.class
(method_definition name: (_) @name body: (_) @body (#eq? @name "constructor")) @definition.constructor
(method_definition ["get" "set"] name: (_) @name body: (_) @body) @definition.property
(method_definition name: [(property_identifier) (private_property_identifier)] @name body: (_) @body) @definition.method
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.method
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value) @definition.function
(variable_declarator name: (identifier) @name value: (class body: (_) @body) @value) @definition.class
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value
  (#eq? @_prototype "prototype")) @definition.method
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @_exports property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value
  (#any-of? @_exports "exports" "module.exports")) @definition.function
(assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @value
  (#not-match? @owner "^(exports|module)$")) @definition.method
(assignment_expression
  left: (member_expression) @_exports right: (function_expression name: (_) @name body: (_) @body) @definition.function
  (#eq? @_exports "module.exports"))
(export_statement
  value: (call_expression arguments: (arguments . (function_expression name: (_) @name body: (_) @body) @definition.function)))
(class name: (_) @name body: (_) @body) @definition.class
(lexical_declaration "const" (variable_declarator name: (identifier) @name value: (_)? @value) @definition.constant)
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable

(comment) @comment
(decorator) @prefix
(export_statement ["export" "default"] @prefix)
(lexical_declaration ["const" "let"] @prefix)
(variable_declaration "var" @prefix)

(import_statement (import_clause (identifier) @alias) source: (_) @module (#set! imported "default")) @import
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @imported alias: (_)? @alias)))
  source: (_) @module) @import
(import_statement . source: (_) @module) @import
(export_statement
  (export_clause (export_specifier name: (_) @imported alias: (_)? @alias)) source: (_) @module) @import
(export_statement (namespace_export (identifier) @alias) source: (_) @module) @import
(export_statement "*" source: (_) @module (#set! imported "*")) @import
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern (shorthand_property_identifier_pattern) @imported)
    (object_pattern (pair_pattern key: (_) @imported value: (identifier) @alias))
  ]
  value: [
    (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) @_require arguments: (arguments . [(string) (template_string . (string_fragment) .)] @module)))
  ]
  (#any-of? @_require "require" "import")) @import
(variable_declarator
  name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))
    property: (_) @imported)
  (#eq? @_require "require")) @import
; `lazy(() => import("./a"))` and its kin stand for the module's default export.
(variable_declarator
  name: (identifier) @alias
  value: (call_expression arguments: (arguments . (arrow_function
    body: (call_expression function: (import) arguments: (arguments . (string) @module)))))
  (#set! imported "default")) @import
(call_expression
  function: (identifier) @_require arguments: (arguments . (string) @module @inner .) (#eq? @_require "require")) @import @same
(call_expression function: (import) arguments: (arguments . (string) @module @inner)) @import @same
(call_expression
  function: (member_expression) @_resolve arguments: (arguments . (string) @module .) (#eq? @_resolve "require.resolve")) @import
(new_expression
  constructor: (identifier) @_url arguments: (arguments . (string) @module . (member_expression object: (meta_property)))
  (#eq? @_url "URL")) @import

(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @export)) !source)
(export_statement "default" @export [value: (_) @value declaration: (_ name: (_) @value)])
(assignment_expression
  left: (member_expression object: (identifier)) @export.default right: (_) @value
  (#eq? @export.default "module.exports"))
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @_exports property: (_) @export)
  right: [(identifier) (member_expression) (class) (object) (call_expression) (new_expression)] @value
  (#any-of? @_exports "exports" "module.exports"))
(call_expression
  function: (member_expression) @_assign arguments: (arguments . (_) @export.default . (object) @value)
  (#eq? @_assign "Object.assign") (#any-of? @export.default "exports" "module.exports"))

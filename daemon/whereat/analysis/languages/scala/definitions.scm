(class_definition name: (_) @name body: (_)? @body) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.trait
(object_definition name: (_) @name body: (_)? @body) @definition.object
(package_object name: (_) @name body: (_)? @body) @definition.object
(enum_definition name: (_) @name body: (_) @body) @definition.enum
(simple_enum_case name: (_) @name) @definition.variant
(full_enum_case name: (_) @name) @definition.class
(type_definition name: (_) @name type: (_)? @value) @definition.type
(function_definition name: (_) @name body: (_) @body (#eq? @name "this")) @definition.constructor
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_declaration name: (_) @name return_type: (_)? @type) @declaration.function
(given_definition name: (_) @name return_type: (_) @type) @definition.object
(val_definition
  pattern: [(identifier) @name (identifiers (identifier) @name)] type: (_)? @type value: (_) @value) @definition.variable
(var_definition
  pattern: [(identifier) @name (identifiers (identifier) @name)] type: (_)? @type value: (_) @value) @definition.variable
(val_declaration name: (_) @name type: (_) @type) @definition.variable
(var_declaration name: (_) @name type: (_) @type) @definition.variable
(class_parameter name: (_) @name type: (_) @type) @definition.field

[(comment) (block_comment)] @comment
(annotation) @prefix

(package_clause name: (_) @package)
; A path has no node of its own: the module runs from its first name to its last.
(import_declaration . (identifier) @module . [
  (identifier) @imported
  (as_renamed_identifier name: (_) @imported alias: (_) @alias)
  (namespace_selectors [(identifier) @imported (_ name: (_) @imported alias: (identifier) @alias)])
] .) @import
(import_declaration . (identifier) @module (identifier) @module . [
  (identifier) @imported
  (as_renamed_identifier name: (_) @imported alias: (_) @alias)
  (namespace_selectors [(identifier) @imported (_ name: (_) @imported alias: (identifier) @alias)])
] .) @import
(import_declaration
  . (identifier) @module . [(namespace_wildcard) (namespace_selectors (namespace_wildcard))]
  (#set! imported "*")) @import
(import_declaration
  . (identifier) @module (identifier) @module . [(namespace_wildcard) (namespace_selectors (namespace_wildcard))]
  (#set! imported "*")) @import

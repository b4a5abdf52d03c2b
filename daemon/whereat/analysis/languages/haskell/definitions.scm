(data_type name: (name) @name) @definition.type
(newtype name: (name) @name) @definition.type
(type_synonym name: (name) @name) @definition.type
(type_family name: (name) @name) @definition.type
(data_family name: (name) @name) @definition.type
(class name: (name) @name declarations: (_)? @body) @definition.interface
(data_constructor constructor: [(_ name: (constructor) @name) (infix operator: (_) @name)]) @definition.variant
(gadt_constructor name: (constructor) @name) @definition.variant
(newtype_constructor name: (constructor) @name) @definition.variant
(field name: (field_name (variable) @name)) @definition.field
(pattern_synonym (signature synonym: (constructor) @name)) @definition.function
(foreign_import signature: (signature name: (variable) @name)) @definition.function
(declarations [
  (signature [name: (variable) @name (prefix_id (operator) @name) (binding_list (variable) @name)])
  (function [name: (variable) @name (prefix_id (operator) @name) (infix operator: (operator) @name)])
  (function (infix operator: (infix_id (variable) @name)))
  (bind name: [(variable) @name (prefix_id (operator) @name)])
] @definition.function)
(class_declarations
  (signature [name: (variable) @name (prefix_id (operator) @name) (binding_list (variable) @name)]) @declaration.method)

[(comment) (haddock)] @comment
(pragma) @prefix

(header module: (_) @package)
(import module: (_) @module "hiding" (#set! imported "*")) @import
(import module: (_) @module alias: (_) @alias) @import
(import "qualified" module: (_) @module @alias !alias) @import
(import module: (_) @module !names (#set! imported "*")) @import
(import module: (_) @module names: (import_list (import_name [
  (variable) @imported
  (name) @imported
  (prefix_id (_) @imported)
  (children [(constructor) (variable)] @imported)
]))) @import
(import module: (_) @module names: (import_list (import_name (children (all_names)))) (#set! imported "*")) @import

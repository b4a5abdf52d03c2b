; Constructors, fields and methods belong to the module, not to their type.
([
  (data_type name: (name) @name)
  (newtype name: (name) @name)
  (type_synonym name: (name) @name)
  (type_family name: (name) @name)
  (data_family name: (name) @name)
] @definition.type (#set! scope "none"))
(class name: (name) @name (#set! scope "none")) @definition.interface
([
  (data_constructor constructor: [(_ name: (constructor) @name) (infix operator: (_) @name)])
  (gadt_constructor name: (constructor) @name)
  (newtype_constructor name: (constructor) @name)
] @definition.constructor (#set! scope "none"))
(field name: (field_name (variable) @name)) @definition.property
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
((import module: (_) @module "hiding") @import (#not-match? @import "qualified") (#set! imported "*"))
(import module: (_) @module alias: (_) @alias) @import
(import "qualified" module: (_) @module @alias !alias) @import
((import module: (_) @module !names) @import (#not-match? @import "qualified") (#set! imported "*"))
(import module: (_) @module names: (import_list (import_name [
  (variable) @imported
  (name) @imported
  (prefix_id (_) @imported)
  (children [(constructor) (variable)] @imported)
]))) @import
(import module: (_) @module names: (import_list (import_name (children (all_names)))) (#set! imported "*")) @import

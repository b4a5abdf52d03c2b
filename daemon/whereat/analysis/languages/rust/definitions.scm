(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @declaration.function
(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
(union_item name: (_) @name body: (_) @body) @definition.union
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.trait
(type_item name: (_) @name type: (_) @value) @definition.type
(associated_type name: (_) @name) @declaration.type
(mod_item name: (_) @name body: (_) @body) @definition.module
(macro_definition name: (_) @name) @definition.macro
(const_item name: (_) @name type: (_) @type (#not-eq? @name "_")) @definition.constant
(static_item name: (_) @name type: (_) @type) @definition.variable
(enum_variant name: (_) @name) @definition.variant
(field_declaration name: (_) @name type: (_) @type) @definition.field
(impl_item type: (_) @owner) @scope.type

[(line_comment !inner) (block_comment !inner)] @comment
(attribute_item) @prefix

(use_declaration argument: [(identifier) (scoped_identifier)] @path) @import
(use_list [(identifier) (scoped_identifier)] @path @import)
(use_list (self) @import (#set! binds "last"))
(use_as_clause path: [(identifier) (scoped_identifier) (crate) (super)] @path alias: (_) @alias) @import
(use_as_clause path: (self) alias: (_) @alias) @import
(use_wildcard (_)? @module (#set! imported "*")) @import
(scoped_use_list path: (_) @module list: (_) @import.group)
(extern_crate_declaration name: (_) @module alias: (_)? @alias (#set! binds "last")) @import
(
  (attribute_item (attribute (identifier) @_path value: (string_literal (string_content) @module)))
  . (attribute_item)* . (mod_item name: (_) @alias !body) @import
  (#eq? @_path "path"))
(
  (attribute_item (attribute arguments: (token_tree (identifier) @_path . "=" . (string_literal (string_content) @module))))
  . (attribute_item)* . (mod_item name: (_) @alias !body) @import
  (#eq? @_path "path"))
(macro_invocation macro: (identifier) @_include (token_tree . (string_literal (string_content) @module) .) (#eq? @_include "include")) @import
(mod_item name: (_) @module !body (#set! binds "last")) @import

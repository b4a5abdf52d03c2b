(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name (enum_class_body) @body) @definition.enum
(class_declaration name: (_) @name (class_body)? @body) @definition.class
(object_declaration name: (_) @name (class_body)? @body) @definition.object
(companion_object name: (_) @name (#set! scope "none")) @definition.object
(enum_entry (identifier) @name) @definition.variant
(type_alias type: (_) @name (_) @value .) @definition.type
(function_declaration name: (_) @name (function_body)? @body) @definition.function
(function_declaration (user_type) @owner . name: (_) @name) @definition.function
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @type)
(property_declaration (modifiers (property_modifier)) (variable_declaration . (identifier) @name)) @definition.constant
(property_declaration (variable_declaration . (identifier) @name)) @definition.variable
(property_declaration (user_type) @owner . (variable_declaration . (identifier) @name)) @definition.variable
(class_parameter ["val" "var"] . (identifier) @name) @definition.field

[(line_comment) (block_comment)] @comment
(annotation) @prefix

(package_header (_) @package)
(import (qualified_identifier) @module "*" (#set! imported "*")) @import
((import (qualified_identifier) @path (identifier)? @alias) @import (#not-match? @import "[*]"))

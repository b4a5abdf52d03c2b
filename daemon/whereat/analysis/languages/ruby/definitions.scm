(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition.module
(method name: (identifier) @name (#eq? @name "initialize")) @definition.constructor
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(alias name: (_) @name (#set! trim ":")) @definition.method
(call
  !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_macro "attr" "attr_reader" "attr_writer" "attr_accessor")
  (#set! trim ":") (#set! scope "none")) @definition.property
(call
  !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_macro "alias_method" "define_method") (#set! trim ":")) @definition.method
(assignment left: (constant) @name right: (_) @value) @definition.constant
(assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @definition.field
(operator_assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @definition.field
(assignment left: (global_variable) @name) @definition.variable

(comment) @comment

(call
  !receiver method: (identifier) @_require arguments: (argument_list (string . (string_content) @module .) .)
  (#any-of? @_require "require" "load" "autoload") (#set! imported "*")) @import
(call
  !receiver method: (identifier) @_require arguments: (argument_list (string . (string_content) @module .))
  (#eq? @_require "require_relative") (#set! imported "*") (#set! under ".")) @import

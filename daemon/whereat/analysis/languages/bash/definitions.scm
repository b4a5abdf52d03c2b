(function_definition name: (_) @name body: (_) @body) @definition.function
(declaration_command "readonly" (variable_assignment name: (variable_name) @name)) @definition.constant
(declaration_command ["export" "declare" "typeset"] (variable_assignment name: (variable_name) @name)) @definition.variable
(program (variable_assignment name: (variable_name) @name) @definition.variable)

(comment) @comment

(command
  name: (command_name (word) @_source) . argument: (_) @module
  (#any-of? @_source "source" "." "load") (#set! imported "*")) @import

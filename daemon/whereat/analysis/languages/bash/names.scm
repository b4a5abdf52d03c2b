(variable_name) @name
(command name: (command_name (word) @name @callee)) @call
(declaration_command ["local" "declare" "typeset"] (variable_name) @local)
(for_statement variable: (_) @local)

(variable_name) @name
(command name: (command_name (word) @name @callee)) @call
(declaration_command "local" [(variable_name) @local (variable_assignment name: (variable_name) @local)])
(for_statement variable: (_) @local)

((variable) @name @same @inner (#set! skip "(?i)[$@](?:(?:global|script|local|private|using):)?"))
(type_identifier) @name
(command command_name: (command_name) @name @callee) @call
(class_statement ":" (simple_name) @name @base)

(script_parameter (attribute_list (attribute (type_literal) @type))? (variable) @local (#set! skip "\\$"))
(class_method_parameter (type_literal)? @type (variable) @local (#set! skip "\\$"))
(foreach_statement (variable) @local (#set! skip "\\$"))
((command_parameter) @key (#set! skip "-") (#set! trim ":"))

(string_literal (verbatim_string_characters) @file (#match? @file "^.[\\w./\\\\-]*\\w\\.ps[md]?1.$") (#set! find "'(.+)'"))

(member_access . (_) @receiver (member_name (simple_name) @member))
(invokation_expression . (_) @receiver (member_name (simple_name) @member @callee)) @call
(type_literal (type_spec (type_name (type_identifier) @inner))) @same

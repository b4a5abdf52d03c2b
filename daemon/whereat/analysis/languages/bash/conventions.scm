(command
  name: (_) @_command . argument: [(word) (raw_string) (string)] @named
  (#eq? @_command "trap") (#set! find "(?<![\\w$/{.=-])([A-Za-z_]\\w*)(?![\\w/.=-])"))
(command name: (_) @_command argument: (word) @_flag . argument: (word) @named (#eq? @_command "complete") (#eq? @_flag "-F"))

(attribute
  (identifier) @_attribute arguments: (token_tree) @named
  (#any-of? @_attribute "serde" "validate" "builder" "schemars" "sqlx" "derivative")
  (#set! find "\\b(?:default|\\w*with|skip_serializing_if|getter|function|custom|(?:try_)?from|into|remote)\\s*=\\s*\"([\\w:]+)\""))

(variable_expr (identifier) @name)
(for_intro (identifier) @local)

; The steps of `a.b[0].c` are siblings, so a receiver is only the name before.
(_ (variable_expr (identifier) @receiver) . (get_attr (identifier) @member))
(_ (get_attr (identifier) @receiver) . (get_attr (identifier) @member))
(_ (get_attr (identifier) @receiver) . (index) . (get_attr (identifier) @member))
(_ (get_attr (identifier) @receiver) . (splat (_ . (get_attr (identifier) @member))))

(block (identifier) @_type . (string_lit (template_literal) @receiver) (body (attribute (identifier) @key))
  (#eq? @_type "module") (#not-match? @key "^(source|version|count|for_each|providers|depends_on)$"))
; The values of a `.tfvars` file.
(config_file (body (attribute (identifier) @key)))

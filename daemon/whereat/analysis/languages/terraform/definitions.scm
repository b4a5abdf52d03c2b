; A block's container is what stands before its label where it is used: `var.size`, `data.aws_ami.base`.

(config_file (body (block (identifier) @_type . (string_lit (template_literal) @name) . (block_start) @body
  (#eq? @_type "variable") (#set! address "var")) @definition.variable))
(config_file (body (block (identifier) @address . (string_lit (template_literal) @name) . (block_start) @body
  (#any-of? @address "output" "local")) @definition.variable))
(config_file (body (block (identifier) @_type . (block_start) (body (attribute (identifier) @name) @definition.variable)
  (#eq? @_type "locals") (#set! address "local"))))
(config_file (body (block (identifier) @address . (string_lit (template_literal) @name) . (block_start) @body
  (#eq? @address "module")) @definition.module))
(config_file (body (block
  (identifier) @_type . (string_lit (template_literal) @address) . (string_lit (template_literal) @name) . (block_start) @body
  (#eq? @_type "resource")) @definition.object))
(block
  (identifier) @_type @address . (string_lit (template_literal) @address) . (string_lit (template_literal) @name) . (block_start) @body
  (#not-eq? @_type "resource")) @definition.object
(block (identifier) @address . (string_lit (template_literal) @name) . (block_start) @body
  (#not-match? @address "^(dynamic|variable|provisioner)$")) @definition.object

(block (identifier) @_type . (string_lit (template_literal) @name)
  (body (attribute (identifier) @_key (expression (literal_value (string_lit (template_literal) @doc)))))
  (#eq? @_key "description") (#match? @_type "^(variable|output)$")) @definition.variable

(for_expr) @scope
(comment) @comment

(block (identifier) @_type (body (attribute (identifier) @_key (expression (literal_value (string_lit) @module))) @import)
  (#any-of? @_type "module" "terraform" "dependency") (#any-of? @_key "source" "config_path"))

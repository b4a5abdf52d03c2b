(config_file (body (block (identifier) @name . (block_start) @body (#not-eq? @name "locals")) @definition.object))
(config_file (body (attribute (identifier) @name) @definition.variable))

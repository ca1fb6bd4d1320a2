(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (_ (_ type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name) @function
(method_elem name: (_) @name) @function
(field_declaration name: (_) @name) @value
(source_file (const_declaration (const_spec (identifier) @name) @value))
(source_file (var_declaration [(var_spec (identifier) @name) @value (var_spec_list (var_spec (identifier) @name) @value)]))

(import_spec !name path: (_) @module) @import
(import_spec name: (_) @namespace path: (_) @module) @import

((function_declaration name: (_) @export) (#match? @export "^[^a-z_]"))
((source_file (type_declaration (_ name: (_) @export))) (#match? @export "^[^a-z_]"))
((source_file (const_declaration (const_spec (identifier) @export))) (#match? @export "^[^a-z_]"))
((source_file (var_declaration [(var_spec (identifier) @export) (var_spec_list (var_spec (identifier) @export))]))
  (#match? @export "^[^a-z_]"))

; References
(call_expression function: [(identifier) @reference (selector_expression field: (_) @reference)])
(type_identifier) @reference

(class_declaration (type_identifier) @name) @type
(object_declaration (type_identifier) @name) @type
(type_alias (type_identifier) @name) @type
(function_declaration (simple_identifier) @name) @function
(enum_entry (simple_identifier) @name) @value
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @value)
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @value)

(import_header (identifier) @module @import)

; References
(call_expression (simple_identifier) @reference)
(navigation_suffix (simple_identifier) @reference)
(type_identifier) @reference

; Structs, enums, actors and extensions are class declarations too.
(class_declaration name: [(type_identifier) @name (user_type (type_identifier) @name)]) @type
(protocol_declaration name: (type_identifier) @name) @type
(typealias_declaration name: (type_identifier) @name) @type
(function_declaration name: (simple_identifier) @name) @function
(protocol_function_declaration name: (simple_identifier) @name) @function
(init_declaration "init" @name) @function
(enum_entry name: (simple_identifier) @name) @value
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @value
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @value)
(class_body (property_declaration name: (pattern (simple_identifier) @name)) @value)

(import_declaration (identifier) @module) @import

; References
(call_expression (simple_identifier) @reference)
(navigation_suffix (simple_identifier) @reference)
(type_identifier) @reference

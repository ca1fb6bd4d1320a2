(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(annotation_type_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(enum_constant name: (_) @name) @value
(field_declaration declarator: (_ name: (_) @name)) @value
(constant_declaration declarator: (_ name: (_) @name)) @value

(import_declaration (scoped_identifier) @module) @import

; References
(method_invocation name: (_) @reference)
(type_identifier) @reference

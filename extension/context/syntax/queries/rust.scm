(struct_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(impl_item !trait type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @type
(enum_item name: (_) @name) @enum
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name) @function
(enum_variant name: (_) @name) @value
(field_declaration name: (_) @name) @value
(const_item name: (_) @name) @value
(static_item name: (_) @name) @value

(use_declaration argument: (scoped_identifier path: (_) @module name: (_) @name)) @import
(use_as_clause path: (scoped_identifier path: (_) @module name: (_) @name) alias: (_) @alias) @import
(scoped_use_list path: (_) @module list: (use_list (identifier) @name)) @import
(use_list (scoped_identifier path: (_) @module name: (_) @name) @import)
(use_wildcard (_) @module) @import
(mod_item name: (_) @module !body) @import

; References
(call_expression function: [
  (identifier) @reference
  (field_expression field: (_) @reference)
  (scoped_identifier name: (_) @reference)])
(scoped_identifier path: (identifier) @reference)
(macro_invocation macro: (identifier) @reference)
(type_identifier) @reference

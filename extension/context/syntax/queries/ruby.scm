(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @value
((call method: (identifier) @callee arguments: (_ (simple_symbol) @name)) @value (#match? @callee "^attr_"))

((call method: (identifier) @callee arguments: (_ (string) @module)) @import
  (#any-of? @callee "require" "require_relative"))

; References
(call method: (identifier) @reference)
(constant) @reference

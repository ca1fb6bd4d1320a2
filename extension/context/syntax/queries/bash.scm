(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @value)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @value)

((command name: (_) @callee . argument: (_) @module) @import (#any-of? @callee "source" "."))

; References
(command_name (word) @reference)
(variable_name) @reference

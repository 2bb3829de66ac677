(class_declaration (identifier) @type)
(interface_declaration name: (identifier) @type)
(new_object name: (identifier) @type)
(_ type: (identifier) @type)
(array_type element: (identifier) @type)
[(primitive_type) (void_type)] @type.builtin

(function_declaration name: (identifier) @function)
(prototype name: (identifier) @function)
(call callee: (identifier) @function)
(call callee: (member_access name: (identifier) @function.method))
["Print" "ReadInteger" "ReadLine" "NewArray" "New"] @function.builtin

(parameter name: (identifier) @variable.parameter)
(member_access name: (identifier) @property)
(this) @variable.builtin
[(null) (boolean)] @constant.builtin
[(integer) (double)] @number
(string) @string
(comment) @comment

["break" "class" "else" "extends" "for" "if" "implements" "interface" "return" "while"] @keyword
(new_object "new" @keyword)
(switch_statement "switch" @keyword)
(switch_case "case" @keyword)
(switch_default "default" @keyword)
["=" "==" "!=" "<" ">" "<=" ">=" "+" "-" "*" "/" "%" "!" "&&" "||" "++" "--"] @operator
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" "." ":"] @punctuation.delimiter

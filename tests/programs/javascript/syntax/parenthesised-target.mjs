// A name in an assignment pattern may stand in parentheses.
let /*def target*/target
;[(/*use target*/target)] = [1]

// `export default function () {}` is a declaration, so the next statement needs no semicolon before it.
export default function () {}let /*def next*/next
/*use next*/next

// A name that starts with `in` is not that operator, even at the start of a line.
let first, /*def inside*/in_b
first = 1
/*use inside*/in_b = 2

// A `var` belongs to its function, however deep the block that it is written in.
var total = 0;
function count(step) {
  if (step) { { var /*def inner*/total = 1; } }
  return /*use inner*/ /*searched body*/total;
}

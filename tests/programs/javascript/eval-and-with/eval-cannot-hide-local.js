// A `var` that `eval` declares can hide an outer variable, but not one of the same function.
var outer;
function run(code) {
  var local;
  eval(code);
  return [/*status resolved*/local, /*status resolved uncertain*/outer];
}

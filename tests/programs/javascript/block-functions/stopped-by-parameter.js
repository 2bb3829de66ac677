// A block function is not also a `var` if a parameter has its name.
function run(/*def parameter*/step) {
  { function /*def block*/step() {} same(typeof /*use block*/step, "function"); }
  return /*use parameter*/step;
}
same(run("parameter"), "parameter");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }

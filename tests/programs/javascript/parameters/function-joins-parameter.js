// A function declared at the top of a body is the same variable as the parameter of its name.
function joined(/*def parameter*/step) {
  same(/*use parameter*/step, arguments[0]);
  same(typeof /*use parameter*/step, "function");
  function step() {}
}
joined("passed");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }

// In sloppy code a plain function in a block is also a `var` of the function around it.
const step = () => "outer";
function hoisted() {
  { function /*def block*/step() { return "block"; } }
  return /*use block*/step();
}
same(hoisted(), "block");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }

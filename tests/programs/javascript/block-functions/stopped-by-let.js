// A block function is not also a `var` if that would clash with a `let` on the way out.
const /*def outer*/step = () => "outer";
function blocked() {
  {
    let /*def barrier*/step = () => "barrier";
    { function step() { return "stuck"; } }
    same(/*use barrier*/step(), "barrier");
  }
  return /*use outer*/step();
}
same(blocked(), "outer");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }

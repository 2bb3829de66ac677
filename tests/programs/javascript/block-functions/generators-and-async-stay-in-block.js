// A generator or an async function stays in its block, even in sloppy code.
const /*def outer*/step = () => "outer";
function notPlain() {
  { function* step() {} }
  { async function step() {} }
  return /*use outer*/step();
}
same(notPlain(), "outer");

function same(got, want) { if (got !== want) throw new Error(`${String(got)} is not ${want}`); }

// A direct `eval` can name any variable around it, so a rename must leave those alone.
let /*def outer*/total;
function run(/*def parameter*/code) {
  { let /*def closed*/spare; }
  eval(code);
}
// holds: pinned(@outer)
// holds: pinned(@parameter)
// never: pinned(@closed)

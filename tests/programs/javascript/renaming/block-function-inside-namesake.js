// Engines differ on a block function inside the block of its namesake, unless a function lies between.
{
  function /*def outer*/step() { { function /*def own*/step() {} } }
  { function /*def inner*/step() {} }
  { { function /*def deep*/step() {} } }
  () => { { function /*def apart*/step() {} } };
}
// holds: disputed(@inner, @outer)
// holds: disputed(@deep, @outer)
// never: disputed(@own, _)
// never: disputed(@apart, _)

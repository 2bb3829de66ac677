// A declaration hides only the nearest of its name, which is the one that its warning points at.
// options: --warn shadowing
let /*def outer*/a;
{
  let /*def middle*/a; // warning: shadowing
  { let /*def inner*/a; } // warning: shadowing
}
// holds: shadows(@inner, @middle)
// never: shadows(@inner, @outer)

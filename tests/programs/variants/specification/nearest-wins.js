// A use means the declaration in the nearest scope that has one.
// options: --rules specification
let /*def outer*/a, /*def far*/b;
{
  let /*def inner*/a;
  { /*use inner*/a; /*use far*/b; }
}
/*use outer*/a;

// The declarations in view at a point are those that a use there would find.
let /*def outer*/a, /*def far*/b;
{ let /*def closed*/c; }
{
  let /*def inner*/a;
  /*visible inner far*/
}

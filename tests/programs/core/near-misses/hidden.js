// Every outer declaration of the name is a near miss, hidden by the next one in.
let /*def outer*/a;
{
  let /*def middle*/a;
  { let a; /*rejected middle:reject-hidden outer:reject-hidden*/a; }
}

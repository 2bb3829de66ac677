// A use means the declaration in the nearest scope that has one.
let /*def outer*/a;
{
  let /*def inner*/a;
  { /*use inner*//*steps climb nearest*/a; }
}
/*use outer*//*steps nearest*/a;

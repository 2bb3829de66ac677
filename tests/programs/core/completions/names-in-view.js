// An editor offers the names in view, but not a private name, which is written only after a dot.
let /*def outer*/a, /*def far*/b;
{ let /*def closed*/c; }
class Box {
  /*def private*/#size;
  grow(/*def inner*/a) {
    /*completes inner far*/a++;
  }
}

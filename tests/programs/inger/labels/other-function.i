// A jump cannot reach a label of another function.
module m;
f : void -> void { goto_considered_harmful there; } // error: undeclared-label
g : void -> void { label there; }

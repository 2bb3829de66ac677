// A label's name must be unique in the whole module.
module m;
f : void -> void { label here; }
g : void -> void { label here; } // error: duplicate-label

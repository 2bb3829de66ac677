// Parameters of two types are parted by `;`.
module m;
f : int a, float /*def b*/b -> void { a = /*use b*/b; } // error: parser

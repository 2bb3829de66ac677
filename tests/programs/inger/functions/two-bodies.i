// A function may have only one body.
module m;
/*def first*/f : void -> void { }
f : void -> void { /*use first*/f(); } // error: duplicate-declaration

// A prototype and a definition are one symbol, and a call means the definition.
module m;
twice : int n -> int;
f : void -> int { return (/*use body*//*steps climb nearest resolve-definition*/twice(1)); }
/*def body*/twice : int value -> int { return (value * 2); }

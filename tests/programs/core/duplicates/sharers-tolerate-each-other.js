// Declarations that share a name do not clash.
var a;
var a;

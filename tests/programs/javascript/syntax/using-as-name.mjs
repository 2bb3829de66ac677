// `using` is an ordinary name where it starts no declaration.
let /*def using*/using
/*use using*/using = 1

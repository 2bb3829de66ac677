// A search that fails tells of each scope that it looked in.
module m;
f : void -> void {
    /*searched function module*//*steps not-declared not-declared*/absent = 1; // error: undeclared-name
}

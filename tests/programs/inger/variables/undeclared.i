// A name that is read or assigned must be declared.
module m;
f : void -> int {
    absent = 1; // error: undeclared-name
    return (absent); // error: undeclared-name
}

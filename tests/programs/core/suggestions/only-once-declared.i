// Where order matters, a name is suggested only below its declaration.
module m;
f : void -> void {
    /*suggests none*/totel = 1; // error: undeclared-name
    int /*def total*/total;
    /*suggests total*/totel = 2; // error: undeclared-name
}

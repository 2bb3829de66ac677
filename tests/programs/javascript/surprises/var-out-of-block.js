// A `var` that is used outside its block is told to be hoisted out of it.
function run() {
    var /*def plain*/plain;
    {
        var inner = 1;
        { /*surprises none*/inner; }
    }
    /*surprises surprise-out-of-block*/inner;
    /*mark use*//*surprises none*/plain;
}
// never: leaves_block(@plain)

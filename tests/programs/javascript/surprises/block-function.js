// A function in a block has no value outside it until that block has run.
/*surprises early-block-function surprise-out-of-block*/run();
function later() { /*surprises surprise-out-of-block*/run(); }
{
    /*surprises none*/run();
    function run() {}
}
/*surprises surprise-out-of-block*/run();
/*surprises surprise-out-of-block*/both();
{ function both() {} }
function both() {}

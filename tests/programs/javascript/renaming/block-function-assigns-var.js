// A sloppy block function assigns to the `var` of its name, so a rename must keep the two alike.
var /*def var*/step;
{ function /*def block*/step() {} }
// holds: named_as(@block, @var)

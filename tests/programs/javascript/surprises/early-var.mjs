// A `var` that is read above its declaration is `undefined`, unless a function gives it a value first.
/*surprises early-var*/total;
/*surprises none*/total = 1;
export { /*surprises none*/total };
function later() { return /*surprises none*/total; }
var total = 2;
/*surprises none*/total;
function both() {
    /*surprises none*/twice;
    var twice;
    function twice() {}
}

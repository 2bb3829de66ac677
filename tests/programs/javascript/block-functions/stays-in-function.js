// A block function rises no further than the function around it.
function run() { { function step() {} } }
step(); // error: not-defined

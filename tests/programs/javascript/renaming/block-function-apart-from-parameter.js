// A block function never assigns to the parameter of its name, so a rename need not keep the two alike.
function run(/*def parameter*/step) { { function /*def block*/step() {} } return step; }
// never: named_as(@block, @parameter)

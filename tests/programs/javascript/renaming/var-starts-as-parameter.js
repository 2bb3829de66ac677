// A `var` starts with the value of the parameter that it hides, so a rename must keep the two alike.
function measure(/*def parameter*/size = 1) { var /*def var*/size; return size; }
// holds: named_as(@var, @parameter)

// holds: complete_at(@valued, @one)
// never: complete_at(@valued, @valued)
// holds: complete_at(@bare, @bare)
// holds: complete_at(@function, @end)
// never: complete_at(@function, @function)
// never: initialised_by(@function, _, _)
// never: initialised_by(@bare, _, _)
let /*def valued*/valued = /*mark one*/1, /*def bare*/bare;
function /*def function*/f() { /*mark end*/}

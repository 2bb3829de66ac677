(* A module that is missing is one error, however its names are used. *)
let a = Absent.(*status unknown-scope*)x (* error: undeclared *)
module A = struct end
let b = A.x (* error: not-provided *)
open Lost (* error: undeclared *)
let c = fun y -> (*status failed-import*)x

(* A misspelt name may be one of a module's. *)
module A = struct let (*def total*)total = 1 end
let a = A.(*suggests total*)totl (* error: not-provided *)
open A
let b = (*suggests total*)totl (* error: undeclared *)

(* An `open` that fails does not spoil the next, nor excuse what is looked for elsewhere. *)
module A = struct let (*def x*)x = 1 end
let x = 2
open Lost (* error: undeclared *)
open A
let a = (*use x*)x
let b = A.y (* error: not-provided *)

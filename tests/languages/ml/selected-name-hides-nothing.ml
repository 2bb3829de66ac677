(* A name that is selected from a module is not told to hide one outside it. *)
let x = 1
module A = struct let x = 2 end
let y = A.(*surprises none*)x

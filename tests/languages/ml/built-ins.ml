(* A program may define a built-in name again. *)
let (*def own*)print = (*status built-in*)print
let a = (*use own*)print

(* After a dot an editor offers that module's names; elsewhere, those in view, opened ones included. *)
module A = struct let (*def x*)x = 1 let (*def y*)y = 2 end
let (*def a*)a = A.(*completes x y*)x
let (*def b*)b = (*completes a*)a
open A
let c = (*completes a b x y*)a

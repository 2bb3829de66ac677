(* A module may be another name for one above it. *)
module A = struct module B = struct let (*def x*)x = 1 end end
module C = A.B
let a = C.(*use x*)x
module Self = Self (* error: use-before-declaration *)

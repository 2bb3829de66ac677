(* `let open` lasts for one expression. *)
module A = struct let (*def x*)x = 1 end
let a = let open A in (*use x*)x
let b = x (* error: missing-declaration *)
let c = let open A in let open A in (*use x*)(*mark again*)x
(* never: rejected(@again, _) *)

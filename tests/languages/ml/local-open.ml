(* `let open` lasts for one expression. *)
module A = struct let (*def x*)x = 1 end
let a = let open A in (*use x*)x
let b = x (* error: missing-declaration *)
let c = (*scope outer*)let open A in (*scope inner*)let open A in (*use x*)(*mark again*)x
(* never: rejected(@again, _) *)
(* never: under_borrower(@inner, @outer) *)

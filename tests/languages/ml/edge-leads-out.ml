(* An edge that leads out takes the place of the step to the scope around. *)
(* options: --rules edges.dl *)
let (*def outer*)outer = 1
module Outer = struct let x = 1 end
module Closed = struct
  let a = (*status built-in*)(*searched structure prelude*)print (*rejected outer:reject-out-of-reach*)outer (* error: missing-declaration *)
  let b = Outer.(*status unknown-scope*)x (* error: missing-declaration *)
  let c = let open Outer in (*status failed-import*)x (* error: missing-declaration *)
end

(* An edge that leads out takes the place of the step to the scope around. *)
(* options: --rules edges.dl *)
let outer = 1
module Outer = struct let x = 1 end
module Closed = struct
  let a = (*status built-in*)(*searched structure prelude*)print outer (* error: missing-declaration *)
  let b = Outer.(*status unknown-scope*)x (* error: missing-declaration *)
end

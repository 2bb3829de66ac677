(* What is in view where a selection stands has no bearing on it. *)
let z = 0
module B = struct let y = 0 end
module A = struct
  module (*def inner*)B = struct let (*def y*)y = 1 end
  let a = z
end
let b = A.(*use inner*)B.(*use y*)y
let c = A.(*searched structure*)z (* error: not-provided *)

(* A name after a dot is looked for in that module alone, where its last definition wins. *)
let (*def outer*)x = 0
let only_outside = 0
module (*def a*)A = struct
  let x = 1
  let (*def last*)x = 2
  module (*def b*)B = struct let (*def deep*)y = 3 end
end
let a = (*use a*)A.(*use last*)(*searched structure*)x + A.(*use b*)B.(*use deep*)y
let b = fun x -> A.(*use last*)x
let c = A.(*rejected outside:reject-unselected*)private (* error: not-provided *)
let d = fun (*def outside*)private -> A.later (* error: not-provided *)
let e = A.only_outside (* error: not-provided *)
let f = A.later (* error: not-provided *)
let later = 0

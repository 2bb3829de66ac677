(* An `open` may bring in the module that the next one names, but never its own. *)
module B = struct let x = 0 end
module C = struct let (*def c*)z = 0 end
module (*def outer*)A = struct
  module (*def inner*)B = struct let (*def x*)x = 1 end
  module A = struct let (*def y*)y = 2 end
end
open (*use outer*)A
let a = A.(*use y*)y + C.(*use c*)z
let b = y (* error: missing-declaration *)
open (*use inner*)B
let c = (*use x*)x
open C
let d = (*use c*)z

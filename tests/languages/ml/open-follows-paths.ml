(* The path of an `open` is followed through selections and aliases, from the nearest module above it. *)
module B = struct let wrong = 0 end
module M = struct let (*def outer*)x = 0 end
module A = struct
  module B = struct let (*def y*)y = 1 end
  let a = let open M in (*use outer*)x
  module M = struct let (*def inner*)x = 1 end
  let b = let open M in (*use inner*)x
end
module C = A.B
let c = let open C in (*use y*)y
let d = let open A.B in wrong (* error: missing-declaration *)

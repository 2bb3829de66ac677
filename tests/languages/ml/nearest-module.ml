(* A path starts from the nearest module above it. *)
module M = struct let (*def outer*)x = 0 end
module A = struct
  let a = M.(*use outer*)x
  module M = struct let (*def inner*)x = 1 end
  let b = M.(*use inner*)x
end

(* The path of an import may stand in the scope that it imports into. *)
(* options: --rules edges.dl *)
module A = struct let (*def x*)x = 1 end
module B = struct
  let a = (*use x*)x
  module Use = A
end
module C = struct
  module Use = Lost (* error: missing-declaration *)
end

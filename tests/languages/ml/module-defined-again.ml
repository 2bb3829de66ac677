(* Where a module may be defined again, a path starts from the latest. *)
(* options: --rules edges.dl *)
module Again = struct let (*def first*)x = 1 end
let a = let open Again in (*use first*)x
module Again = struct let (*def second*)x = 2 end
let b = let open Again in (*use second*)x

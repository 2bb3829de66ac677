(* Of two imports of one name the first wins, and a selection is made from that one alone. *)
(* options: --rules edges.dl *)
module A = struct module (*def first*)N = struct let p = 1 end end
module B = struct module N = struct let q = 1 end end
module C = struct
  module Use = A
  module Also = B
  let a = (*use first*)N.q (* error: not-provided *)
end

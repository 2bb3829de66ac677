(* An edge that lends brings in each name that the scope does not declare itself. *)
(* options: --rules edges.dl *)
module Sub = struct let z = 0 end
module Common = struct
  let (*def x*)x = 1
  let y = 2
  module Sub = struct let (*def z*)z = 3 end
  module Own = struct let w = 4 let lent = 5 end
end
module User = struct
  let (*def own*)y = (*use x*)x
  module (*def inner*)Own = struct let (*def w*)w = 5 end
  let a = (*use own*)y + Sub.(*use z*)z + (*use inner*)Own.(*use w*)w
  let b = let open Own in lent (* error: missing-declaration *)
end

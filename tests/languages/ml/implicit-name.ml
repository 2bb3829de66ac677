(* A name that no text declares holds from the start of its scope, until it is defined again. *)
(* options: --rules edges.dl *)
module Object = struct
  let a = (*status implicit*)self
  let (*def own*)self = (*status implicit*)self
  let b = (*use own*)self
end
module Outer = struct module Object = struct let c = (*status implicit*)self end end
let f method (*def written*)self = (*use written*)self
let g method = (*status implicit*)self
let h self (*def again*)self = (*use again*)self

(* `open` hides what is above it, and is hidden by what is below. *)
module A = struct let (*def opened*)x = 1 end
let (*def above*)x = 2
let (*def other*)y = (*use above*)x
open A
let a = (*use opened*)(*rejected above:reject-behind-borrowed below:reject-later*)(*steps let climb-past-later open borrow nearest-borrowed*)x + (*use other*)y
let (*def below*)x = (*use opened*)x
let b = (*use below*)x
(* never: shadows(@opened, _) *)
(* holds: shadows(@below, @opened) *)

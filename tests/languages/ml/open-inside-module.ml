(* A module provides what it defines after an `open`, and not what it opens. *)
module A = struct let borrowed = 0 end
module B = struct
  let x = 1
  open A
  let (*def last*)x = borrowed
end
let a = B.(*use last*)x
let b = B.borrowed (* error: not-provided *)

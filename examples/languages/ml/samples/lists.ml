(* A module, a name that is defined twice, and `open`. *)
module List = struct
  let rec map f items =
    match items with
    | [] -> []
    | first :: rest -> f first :: map f rest
  let size items = 0
  let rec size items = match items with [] -> 0 | _ :: rest -> 1 + size rest
end

let size = 3
let double x = x * 2
let doubled = List.map double (size :: [])

open List
let () = print (size doubled)

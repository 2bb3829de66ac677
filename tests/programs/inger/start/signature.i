// The `start` function should be `void -> void`.
module m;
start main : int a -> void { } // warning: start-signature

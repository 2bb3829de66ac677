// A prototype that is not `extern` should have a body in its module.
module m;
orphan : void -> void; // warning: undefined-prototype
extern foreign : void -> void;

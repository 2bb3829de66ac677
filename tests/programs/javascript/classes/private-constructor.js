// No private member may be named `#constructor`.
class Secret { #constructor; } // error: private-constructor

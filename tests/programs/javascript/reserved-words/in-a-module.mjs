// A module is strict, and reserves `await` everywhere.
import { delete } from "fs"; // error: reserved-word
export { class }; // error: reserved-word
function plain() { var await; } // error: reserved-word

// Runs clippy on both forms of the module, and so on the code that only WebAssembly has.

import { cargo } from "./compile.js";

for (const features of ["", "board"]) cargo("clippy", `--features=${features}`, "--", "-D", "warnings");

// Writes the package's files to `dist/`.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";

import { ROOT, writePacks } from "./compile.js";

const folder = join(ROOT, "web", "dist");
rmSync(folder, { recursive: true, force: true });
cpSync(join(ROOT, "web", "src"), folder, { recursive: true });
writePacks("engine", folder);
